package planner

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ReadModule returns the configuration files of the root, or of a module that init has installed. It comes after Init.
func (d *WorkingDir) ReadModule(key string) (map[string][]byte, error) {
	dir := d.toolDir()
	if key != "" {
		installed, err := installedDir(d.runner.DataDir(), key)
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(dir, installed)
		if filepath.IsAbs(installed) {
			dir = installed
		}
	}
	return readFiles(dir, isConfigurationFile)
}

func isConfigurationFile(name string) bool {
	return !strings.HasPrefix(name, ".") && (strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tf.json"))
}

func installedDir(dataDir, key string) (string, error) {
	text, err := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	if err != nil {
		return "", err
	}
	var manifest struct {
		Modules []struct{ Key, Dir string }
	}
	if err := json.Unmarshal(text, &manifest); err != nil {
		return "", err
	}
	for _, module := range manifest.Modules {
		if module.Key == key {
			return module.Dir, nil
		}
	}
	return "", fmt.Errorf("module %s is not installed", key)
}
