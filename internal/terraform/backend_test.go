package terraform_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestLocatorHoldsNoCredentials(t *testing.T) {
	for item, want := range map[string]string{
		"prod.hcl":           "prod.hcl",
		" key =prod/a=b":     "key=prod/a=b",
		"key=":               "",
		"secret_key=hunter2": "",

		"address=https://me:hunter2@state.test/a?token=hunter2&sig=hunter2&user=me&env=prod": "address=https://state.test/a?env=prod",

		"conn_str=postgres://me:hunter2@db.test:5432/state?password=hunter2":    "conn_str=postgres://db.test:5432/state",
		"conn_str=host=db.test user=me password=hunter2 port=5432 dbname=state": "conn_str=host=db.test port=5432 dbname=state",
		"address=https://me:hunter2%zz@state.test":                              "address=",
	} {
		testkit.Equal(t, terraform.Locator(item), want)
	}
}

// withRecord returns a Runner in whose root init has recorded a backend.
func withRecord(t *testing.T, record string, environ ...string) *terraform.Runner {
	t.Helper()
	r, _ := start(t, terraform.Settings{Workspace: "prod", Environ: environ})
	testkit.Write(t, filepath.Join(r.DataDir(), "terraform.tfstate"), record)
	return r
}

func TestBackendLocation(t *testing.T) {
	environ := []string{"TF_HTTP_ADDRESS=https://me:hunter2@env.test/a", "TF_CLOUD_ORGANIZATION=acme"}
	for backend, want := range map[string]string{
		`null`: "type=local",
		`{"type":"s3","config":{"key":"k","bucket":"b","secret_key":"hunter2","path":null}}`: "bucket=b key=k type=s3",
		`{"type":"http","config":{"address":null,"password":"hunter2"}}`:                     "address=https://env.test/a type=http",
		`{"type":"http","config":{"address":"https://me:hunter2@own.test"}}`:                 "address=https://own.test type=http",
		`{"type":"cloud","config":{"organization":null,"workspaces":{"tags":["a","b"]}}}`:    "organization=acme workspaces=a,b type=cloud",
	} {
		b, err := withRecord(t, `{"backend":`+backend+`}`, environ...).Backend()
		testkit.NoError(t, err)
		testkit.Equal(t, strings.Join(b.Location, " "), want+" workspace=prod")
	}
}

func TestBackendHas(t *testing.T) {
	b, err := withRecord(t, `{"backend":{"type":"s3","config":{"on":true,"given":"x","off":false,"null":null,"empty":""}}}`).Backend()
	testkit.NoError(t, err)
	for setting, want := range map[string]bool{"on": true, "given": true, "off": false, "null": false, "empty": false, "absent": false} {
		if b.Has(setting) != want {
			t.Errorf("Has(%q) = %t", setting, !want)
		}
	}
}

func TestBackendWithoutASoundRecord(t *testing.T) {
	r, _ := start(t, terraform.Settings{})
	b, err := r.Backend()
	testkit.NoError(t, err)
	testkit.Equal(t, b.Location, []string{"type=local", "workspace=default"})

	_, err = withRecord(t, `{"password":hunter2`).Backend()
	testkit.WantError(t, err, "are not JSON")
	testkit.Equal(t, strings.Contains(err.Error(), "hunter2"), false)
}
