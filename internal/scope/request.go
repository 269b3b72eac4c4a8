package scope

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// The values of the roots input that are not names.
const (
	All     = "all"
	Changed = "changed"
)

// Request is the inputs that choose roots.
type Request struct {
	Roots       []string    // All, Changed or names
	Directories []string    // paths or globs; they count only without Roots
	Settings    config.Root // what the step adds to each root's own
}

// IsWholeRepository reports whether the run answers for every root there is.
func (r Request) IsWholeRepository() bool { return r.isOnly(All) || r.isOnly(Changed) }

// isOpenEnded reports whether a root can drop out of the run without an edit to the request.
func (r Request) isOpenEnded() bool {
	return r.IsWholeRepository() || slices.ContainsFunc(r.Directories, roots.IsGlob)
}

func (r Request) isOnly(word string) bool { return slices.Equal(r.Roots, []string{word}) }
