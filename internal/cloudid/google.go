package cloudid

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
)

const useServiceAccount = "Log in as a service account, or name one in `GOOGLE_IMPERSONATE_SERVICE_ACCOUNT`"

// keyVariables name credentials, in the order in which the Google provider tries them.
var keyVariables = []string{"GOOGLE_CREDENTIALS", "GOOGLE_CLOUD_KEYFILE_JSON", "GCLOUD_KEYFILE_JSON", "GOOGLE_APPLICATION_CREDENTIALS"}

// GoogleProject returns the project of the service account that the Google
// provider would act as, when run in dir. It makes no request. Variables such as
// GOOGLE_PROJECT say where to work, not who works, and so do not count.
func GoogleProject(dir string, getenv func(string) string) (string, error) {
	if email := getenv("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"); email != "" {
		return projectOfEmail(email)
	}
	if getenv("GOOGLE_OAUTH_ACCESS_TOKEN") != "" {
		return "", errors.New("`GOOGLE_OAUTH_ACCESS_TOKEN` is in use, and a token does not say whose it is. " + useServiceAccount)
	}
	for _, name := range keyVariables {
		given := strings.TrimSpace(getenv(name))
		if given == "" {
			continue
		}
		data, err := pathOrContents(given, dir, getenv("HOME"))
		if err != nil { // its text has the value, which may be a mangled key
			return "", fmt.Errorf("`%s` is neither JSON nor a file that can be read. "+
				"In a container, the file must be in the workspace", name)
		}
		return projectOfCredentials(data, prose.Code(name))
	}
	const gcloudFile = ".config/gcloud/application_default_credentials.json"
	data, err := os.ReadFile(filepath.Join(cmp.Or(getenv("HOME"), "/"), gcloudFile))
	if err != nil {
		return "", errors.New("neither the environment nor gcloud's file has Google credentials. " + useServiceAccount)
	}
	return projectOfCredentials(data, prose.Code("~/"+gcloudFile))
}

func pathOrContents(given, dir, home string) ([]byte, error) {
	switch {
	case strings.HasPrefix(given, "{"):
		return []byte(given), nil
	case strings.HasPrefix(given, "~/"):
		given = filepath.Join(home, given[2:])
	case !filepath.IsAbs(given):
		given = filepath.Join(dir, given)
	}
	return os.ReadFile(given)
}

var impersonationURL = regexp.MustCompile(`/serviceAccounts/([^/:]+):generateAccessToken$`)

func projectOfCredentials(credentials []byte, source string) (string, error) {
	var c struct {
		Type          string `json:"type"`
		Email         string `json:"client_email"`
		Project       string `json:"project_id"`
		Impersonation string `json:"service_account_impersonation_url"`
	}
	if json.Unmarshal(credentials, &c) != nil {
		return "", fmt.Errorf("%s does not hold the JSON of Google credentials. Give the file as Google made it", source)
	}
	if c.Type == "service_account" {
		// The key proves only the address. That of Compute Engine's default account has no project ID.
		if computeEngineAccount.MatchString(c.Email) && c.Project != "" {
			return c.Project, nil
		}
		return projectOfEmail(c.Email)
	}
	canImpersonate := c.Type == "external_account" || c.Type == "impersonated_service_account"
	if m := impersonationURL.FindStringSubmatch(c.Impersonation); m != nil && canImpersonate {
		return projectOfEmail(strings.ReplaceAll(m[1], "%40", "@"))
	}
	return "", fmt.Errorf("%s holds credentials of type %s with no service account, which belong to no project. %s",
		source, prose.Code(c.Type), useServiceAccount)
}

var (
	userManagedAccount   = regexp.MustCompile(`^[^@]+@([a-z0-9-]+)(?:\.([a-z0-9.-]+))?\.iam\.gserviceaccount\.com$`)
	appEngineAccount     = regexp.MustCompile(`^([a-z0-9-]+)(?:\.([a-z0-9.-]+))?@appspot\.gserviceaccount\.com$`)
	computeEngineAccount = regexp.MustCompile(`^([0-9]+)-compute@developer\.gserviceaccount\.com$`)
)

// projectOfEmail reads the project from a service account's address.
func projectOfEmail(email string) (string, error) {
	address := strings.ToLower(strings.TrimSpace(email))
	for _, pattern := range []*regexp.Regexp{userManagedAccount, appEngineAccount, computeEngineAccount} {
		m := pattern.FindStringSubmatch(address)
		if m == nil {
			continue
		}
		project := m[1]
		if hasDomain := len(m) > 2 && m[2] != ""; hasDomain {
			return m[2] + ":" + project, nil
		}
		return project, nil
	}
	return "", fmt.Errorf("the service account %s names no project. Give its whole address, as in `NAME@PROJECT.iam.gserviceaccount.com`",
		prose.Code(email))
}
