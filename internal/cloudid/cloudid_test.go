package cloudid

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestCheck(t *testing.T) {
	ask := func(cloud Cloud) (string, error) {
		return map[Cloud]string{AWS: "111122223333", Google: "shop-prod"}[cloud], nil
	}
	for list, want := range map[string]string{
		"aws:111122223333":                  "[aws:111122223333] <nil>",
		"AWS: 1111-2222-3333":               "[aws:111122223333] <nil>",
		"aws:999999999999,aws:111122223333": "[aws:111122223333] <nil>",
		"gcp:shop-prod,aws:111122223333":    "[aws:111122223333 gcp:shop-prod] <nil>",
		"gcp:shop,aws:111122223333":         "belong to `gcp:shop-prod`, but `expect-identity` asks for `gcp:shop`",
		"aws:1111":                          "12 digits",
		"111122223333":                      "12 digits",
		"gcp:":                              "project's ID",
	} {
		var found []string
		expected, err := Parse(strings.Split(list, ","))
		if err == nil {
			found, err = expected.Check(ask)
		}
		if got := fmt.Sprint(found, " ", err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
	if _, err := (Expected{AWS: {"aws:"}}).Check(func(Cloud) (string, error) { return "", errors.New("no answer") }); err == nil {
		t.Error("no answer passed")
	}
}

func TestGoogleProject(t *testing.T) {
	key := func(project string) string {
		return `{"type":"service_account","client_email":"ci@` + project + `.iam.gserviceaccount.com","project_id":"edited"}`
	}
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "key.json"), key("file"))
	testkit.Write(t, filepath.Join(dir, "home/.config/gcloud/application_default_credentials.json"), key("gcloud"))
	const (
		inline, adc, as = "GOOGLE_CREDENTIALS", "GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"
		federated       = `{"type":"external_account","service_account_impersonation_url":` +
			`"https://iam.example.test/v1/projects/-/serviceAccounts/ci@federated.iam.gserviceaccount.com:generateAccessToken"}`
	)
	type env = map[string]string
	for _, c := range []struct {
		env              env
		project, problem string
	}{
		{env{"HOME": dir + "/home"}, "gcloud", ""},
		{env{"HOME": dir + "/home", adc: dir + "/key.json"}, "file", ""},
		{env{adc: dir + "/key.json", inline: key("inline")}, "inline", ""},
		{env{"GCLOUD_KEYFILE_JSON": "key.json"}, "file", ""},
		{env{"HOME": dir, "GOOGLE_CLOUD_KEYFILE_JSON": "~/key.json"}, "file", ""},
		{env{inline: federated}, "federated", ""},
		{env{inline: key("inline"), as: "shop@appspot.gserviceaccount.com"}, "shop", ""},
		{env{as: "ci@shop.example.com.iam.gserviceaccount.com"}, "example.com:shop", ""},
		{env{as: "1234-compute@developer.gserviceaccount.com"}, "1234", ""},
		{env{as: "someone@example.com"}, "", "names no project"},
		{env{inline: key("inline"), "GOOGLE_OAUTH_ACCESS_TOKEN": "x"}, "", "does not say whose"},
		{env{inline: `{"type":"authorized_user","quota_project_id":"shop"}`}, "", "belong to no project"},
		{env{inline: `{"type":"external_account"}`}, "", "belong to no project"},
		{env{inline: `{"type":`}, "", "does not hold the JSON"},
		{env{inline: "missing.json", adc: dir + "/key.json"}, "", "neither JSON nor a file"},
		{env{"HOME": dir, "GOOGLE_PROJECT": "shop"}, "", "neither the environment"},
	} {
		project, err := GoogleProject(dir, func(name string) string { return c.env[name] })
		if project != c.project || (err == nil) != (c.problem == "") || !strings.Contains(fmt.Sprint(err), c.problem) {
			t.Errorf("%v: got %q, %v", c.env, project, err)
		}
	}
}
