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
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		query := u.Query()
		for parameter := range query {
			if secret.Named(parameter) || slices.Contains([]string{"sig", "user"}, parameter) {
				query.Del(parameter)
			}
		}
		u.User, u.RawQuery = nil, query.Encode()
		text = u.String()
	} else if name == "conn_str" || strings.Contains(text, "://") {
		text = strings.Join(slices.DeleteFunc(strings.Fields(text), func(field string) bool {
			return !strings.HasPrefix(field, "host=") && !strings.HasPrefix(field, "port=") && !strings.HasPrefix(field, "dbname=")
		}), " ")
	}
	return name + "=" + text
}

// Backend is the backend that init configured.
type Backend struct {
	Type     string
	Location []string // the settings that locate the state, and the workspace

	config *value.Value
}

// Has reports whether a setting is on or given.
func (b Backend) Has(setting string) bool {
	v := b.config.Get(setting)
	return !v.IsEmpty() && v.Text != "false"
}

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
		b.Type, b.config = backend.Get("type").Text, backend.Get("config")
	}
	value.Members(nil, b.config, func(name string, _, setting *value.Value) {
		var texts []string
		setting.Walk(func(v *value.Value) bool {
			if v.Text != "" {
				texts = append(texts, v.Text)
			}
			return true
		})
		if len(texts) == 0 && locators[name] != "" {
			texts = []string{r.env[locators[name]]}
		}
		if locator := Locator(name + "=" + strings.Join(texts, ",")); locator != "" {
			b.Location = append(b.Location, locator)
		}
	})
	b.Location = append(b.Location, "type="+b.Type, "workspace="+r.Workspace())
	return b, nil
}
