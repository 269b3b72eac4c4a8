package terraform

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// locators are the backend settings that say where the state is, as opposed to
// who may read it, with the variables that can stand in for them.
var locators = map[string]string{
	"bucket": "", "key": "", "prefix": "", "path": "", "workspace_key_prefix": "", "workspace_dir": "",
	"storage_account_name": "", "container_name": "", "secret_suffix": "", "namespace": "", "workspaces": "",
	"address": "TF_HTTP_ADDRESS", "conn_str": "PG_CONN_STR", "schema_name": "PG_SCHEMA_NAME", "table_name": "",
	"organization": "TF_CLOUD_ORGANIZATION", "hostname": "TF_CLOUD_HOSTNAME",
}

// Locator returns what an item of backend-config says about where the state
// is: a file's name, a setting without its credentials, or "".
func Locator(item string) string {
	name, text, isSetting := strings.Cut(item, "=")
	if !isSetting {
		return item
	}
	name = strings.TrimSpace(name)
	if _, ok := locators[name]; !ok || text == "" {
		return ""
	}
	return name + "=" + withoutCredentials(name, text)
}

func withoutCredentials(setting, text string) string {
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		return urlWithoutCredentials(u)
	}
	if setting == "conn_str" || strings.Contains(text, "://") {
		return databaseAddress(text)
	}
	return text
}

func urlWithoutCredentials(u *url.URL) string {
	query := u.Query()
	for parameter := range query {
		if secret.Named(parameter) || parameter == "sig" || parameter == "user" {
			query.Del(parameter)
		}
	}
	u.User = nil
	u.RawQuery = query.Encode()
	return u.String()
}

// databaseAddress keeps the host, port and database of a PostgreSQL connection
// string. Of a URL that cannot be parsed it keeps nothing.
func databaseAddress(text string) string {
	var kept []string
	for field := range strings.FieldsSeq(text) {
		if strings.HasPrefix(field, "host=") || strings.HasPrefix(field, "port=") || strings.HasPrefix(field, "dbname=") {
			kept = append(kept, field)
		}
	}
	return strings.Join(kept, " ")
}

// Backend is the backend that init configured.
type Backend struct {
	Type     string
	Location []string // the settings that locate the state, and the workspace

	config *value.Value
}

// IsWorkspace reports whether the state is that workspace's. Every one is that of "", which names none.
func (b Backend) IsWorkspace(name string) bool {
	return name == "" || slices.Contains(b.Location, "workspace="+name)
}

// Has reports whether a setting is on or given.
func (b Backend) Has(setting string) bool {
	v := b.config.Get(setting)
	return !v.IsEmpty() && v.Text != "false"
}

// Setting is the text of a setting, or "". It may be a credential.
func (b Backend) Setting(name string) string { return b.config.Get(name).Str() }

// Backend reads what init recorded. Without a record the backend is local.
func (r *Runner) Backend() (Backend, error) {
	b := Backend{Type: "local"}
	data, err := os.ReadFile(filepath.Join(r.DataDir(), "terraform.tfstate"))
	if err != nil && !os.IsNotExist(err) {
		return b, fmt.Errorf("read the backend's settings: %w", err)
	}
	record, err := value.Parse(data)
	if err != nil {
		return b, fmt.Errorf("the backend's settings in %s are not JSON. Delete that folder and run again", r.DataDir())
	}
	if backend := record.Get("backend"); backend.Get("type").Str() != "" {
		b.Type = backend.Get("type").Text
		b.config = backend.Get("config")
	}
	value.Members(nil, b.config, func(name string, _, setting *value.Value) {
		if locator := Locator(name + "=" + r.settingText(name, setting)); locator != "" {
			b.Location = append(b.Location, locator)
		}
	})
	b.Location = append(b.Location, "type="+b.Type, "workspace="+r.Workspace())
	return b, nil
}

// settingText joins the texts within a backend setting. For an empty setting it
// reads the variable that stands in for it.
func (r *Runner) settingText(name string, setting *value.Value) string {
	var texts []string
	setting.Walk(func(v *value.Value) bool {
		if v.Text != "" {
			texts = append(texts, v.Text)
		}
		return true
	})
	if variable := locators[name]; len(texts) == 0 && variable != "" {
		return r.env[variable]
	}
	return strings.Join(texts, ",")
}
