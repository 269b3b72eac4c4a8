package expiry

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// MaxJobs is the most that GitHub runs from one matrix.
const MaxJobs = 256

// plainName matches what stays one word in a script, one item in a list, and neither an option nor a glob.
var plainName = regexp.MustCompile(`^[\w.][\w./:@+=-]{0,199}$`)

// keywords choose more than one root when they are given as roots.
var keywords = []string{"all", "changed"}

// CheckNames refuses a record whose text could not safely stand in a workflow. A pull request chooses
// the names of its folders, and the matrix carries them into a job on the default branch.
func (r Record) CheckNames() error {
	for _, field := range []struct {
		what, text string
		isOptional bool
	}{
		{"path", r.Path, false},
		{"workspace", r.Workspace, true},
		{"name", r.Root, false},
		{"label", r.Label, true},
	} {
		isLeftOut := field.isOptional && field.text == ""
		if !isLeftOut && !plainName.MatchString(field.text) {
			return fmt.Errorf("its %s must start with a letter or a digit, and have at most 200 letters, digits and `_./:@+=-`", field.what)
		}
	}
	if !filepath.IsLocal(r.Path) {
		return errors.New("its path leads out of the directory that tfwarden runs in")
	}
	if slices.Contains(keywords, strings.ToLower(r.Root)) {
		return errors.New("its name is `all` or `changed`, which `roots` would take for more than one root")
	}
	return nil
}

type job struct {
	Name        string     `json:"name"`
	Path        string     `json:"path"`
	PullRequest int        `json:"pr-number"`
	Reason      result.Due `json:"reason"`
	Workspace   string     `json:"workspace,omitempty"`
	Label       string     `json:"label,omitempty"`
}

// Matrix returns a value for strategy.matrix with the first MaxJobs of the environments, and how many it has.
func Matrix(due []result.Environment) (matrix string, count int) {
	jobs := []job{}
	for _, e := range due[:min(len(due), MaxJobs)] {
		jobs = append(jobs, job{Name: e.Name, Path: e.Path, PullRequest: e.PullRequest, Reason: e.Due, Workspace: e.Workspace, Label: e.Label})
	}
	data, _ := json.Marshal(map[string][]job{"include": jobs}) // plain data always encodes
	return string(data), len(jobs)
}
