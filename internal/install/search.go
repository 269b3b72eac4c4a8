package install

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tfwarden/tfwarden/internal/roots"
)

// FindPins reads the version files in dir and above it, nearest first. It stops
// at the workspace, or outside one at the top of the git repository, so that a
// machine's own defaults do not count. File is an absolute path.
func FindPins(dir, workspace string) ([]Pin, error) {
	var pins []Pin
	inWorkspace := workspace != "" && strings.HasPrefix(dir+"/", filepath.Clean(workspace)+"/")
	for distance := 0; ; distance, dir = distance+1, filepath.Dir(dir) {
		for _, name := range roots.VersionFiles {
			file := filepath.Join(dir, name)
			if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
				continue
			}
			content, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			for _, pin := range ParsePins(name, content) {
				pin.File, pin.Distance = file, distance
				pins = append(pins, pin)
			}
		}
		_, noGit := os.Lstat(filepath.Join(dir, ".git"))
		if inWorkspace && dir == filepath.Clean(workspace) || !inWorkspace && noGit == nil || dir == filepath.Dir(dir) {
			return pins, nil
		}
	}
}
