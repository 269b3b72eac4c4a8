package terragrunt

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// origins are the folders that the files in a unit's cache were copied from. All are absolute.
type origins struct {
	cache  string
	unit   string // its files replace the source's
	source string // "" unless it is in the repository
}

// inRepository points a diagnostic at the file that the cache has a copy of, or else at the unit.
func (o origins) inRepository(d result.Diagnostic) result.Diagnostic {
	if d.File == "" || filepath.IsAbs(d.File) && !strings.Contains(d.File, unit.CacheDir) {
		return d
	}
	if original := o.originalOf(d.File); original != "" {
		d.File = original
		return d
	}
	place := "This is at " + prose.Code(d.File+":"+strconv.Itoa(d.Line)) + ", which Terragrunt generates or downloads."
	d.Detail = strings.TrimSpace(d.Detail + "\n\n" + place)
	d.File = filepath.Join(o.unit, unit.File)
	d.Line = 0
	return d
}

// originalOf is "" for a file of the tool's that the repository does not have.
func (o origins) originalOf(name string) string {
	copied := workdir.Resolve(o.cache, name)
	relative, _ := filepath.Rel(o.cache, copied) // both are absolute
	for _, dir := range []string{o.unit, o.source} {
		if original := filepath.Join(dir, relative); dir != "" && haveSameContent(original, copied) {
			return original
		}
	}
	return ""
}

func haveSameContent(a, b string) bool {
	first, err := os.ReadFile(a)
	second, _ := os.ReadFile(b) // what is missing differs
	return err == nil && slices.Equal(first, second)
}
