package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
)

// FilesRead is the files that a root and its local modules may read, as far as their paths are written in the code.
type FilesRead []readPath

// readPath is the files that one glob matches.
type readPath struct {
	base string // the folder or the file that the glob starts with
	rest string // the glob from there; "" for base itself
}

// FilesRead follows the paths in `file` and its kin, and in the arguments that name a file or a folder.
func (im Impact) FilesRead(root Root) FilesRead {
	u := im.tree.Module(root.Path).Unit
	if u == nil || u.Source == "" {
		return im.filesReadFrom(root.Path, root)
	}
	// The tool runs in a copy of the source, to which the unit's own files are added.
	return slices.Concat(im.filesReadFrom(root.Path, root), im.filesReadFrom(u.Source, root))
}

// filesReadFrom is for a root whose tool runs in top.
func (im Impact) filesReadFrom(top string, given Root) FilesRead {
	root := given
	root.Path = top
	closure := im.tree.Closure(root.Path)
	speller := newSpeller(im.tree, root, closure, func() map[string]cty.Value {
		_, variables := im.tree.Evaluator().codeOf(given, nil)
		return variables
	})
	var globs []string
	for _, dir := range closure {
		for _, read := range im.tree.Module(dir).paths.reads {
			globs = append(globs, speller.globsOf(read, dir)...)
		}
	}
	globs = append(globs, speller.guessedGlobs()...)
	if speller.gaveUp() {
		return FilesRead{{base: ".", rest: "**"}}
	}
	slices.Sort(globs)
	var reads FilesRead
	for _, glob := range slices.Compact(globs) {
		found := splitGlob(path.Join(escapeGlob(root.Path), glob))
		reads = append(reads, found)
		if target := im.tree.linkTarget(found.base); target != found.base {
			reads = append(reads, readPath{base: target, rest: found.rest})
		}
	}
	return reads
}

// globsOf spells a read from the root's directory, where the tool runs. A path whose
// start is not known could be anywhere, and is left out.
func (s *speller) globsOf(r pathUse, dir string) []string {
	var globs []string
	for _, start := range s.spell(r.path, dir, nil) {
		if start == "" || strings.HasPrefix(start, unknown) || path.IsAbs(start) || strings.HasPrefix(start, "~") {
			continue
		}
		switch {
		case r.pattern != nil:
			for _, pattern := range s.spell(scoped{r.pattern, r.path.loops}, dir, nil) {
				globs = append(globs, start+"/"+unescapeGlob(pattern))
			}
		case r.isFolder:
			globs = append(globs, start, start+"/**")
		default:
			globs = append(globs, start)
		}
	}
	return globs
}

// guessedGlobs finds the paths that reach any argument, or a list in one, through locals, variables and functions.
func (s *speller) guessedGlobs() []string {
	if !slices.ContainsFunc(s.closure, func(dir string) bool { return s.tree.Module(dir).paths.climbs }) {
		return nil
	}
	var globs []string
	for _, dir := range s.closure {
		for _, value := range s.tree.Module(dir).paths.maybeReads {
			for _, text := range s.spell(value, dir, nil).or(s.spell(value, dir, []string{anyElement})) {
				if namesSomethingOutside(text) {
					globs = append(globs, text, text+"/**")
				}
			}
		}
	}
	return globs
}

// namesSomethingOutside is false for a bare folder above the root: as a tag's value it would stand for every file.
func namesSomethingOutside(text string) bool {
	cleaned := path.Clean(text)
	name := strings.TrimLeft(cleaned, "./")
	return strings.HasPrefix(cleaned, "../") && name != "" && !strings.HasPrefix(name, unknown)
}

// anyText is the glob for a part that is not known, and so may have slashes.
const anyText = "{*,*/**/*}"

// maxUnknownParts bounds the work of matching, which doubles with each.
const maxUnknownParts = 4

func splitGlob(glob string) readPath {
	if parts := strings.SplitN(glob, unknown, maxUnknownParts+1); len(parts) > maxUnknownParts {
		glob = strings.Join(parts[:maxUnknownParts], unknown) + unknown
	}
	segments := strings.Split(strings.ReplaceAll(glob, unknown, anyText), "/")
	literal := slices.IndexFunc(segments, isPattern)
	if literal < 0 {
		return readPath{base: unescapeGlob(glob)}
	}
	return readPath{base: path.Clean(unescapeGlob(strings.Join(segments[:literal], "/"))), rest: strings.Join(segments[literal:], "/")}
}

func isPattern(segment string) bool {
	return strings.ContainsAny(segment, `\*?[]{}`) && escapeGlob(unescapeGlob(segment)) != segment
}

// Names reports whether the code has the whole path of the file.
func (reads FilesRead) Names(file string) bool { return slices.Contains(reads, readPath{base: file}) }

// includes reports whether a change to the file may alter what is read.
func (r readPath) includes(file string) bool {
	switch {
	case Within(r.base, file): // it is the file, or lies in a submodule or behind a link
		return true
	case r.rest == "" || !Within(file, r.base):
		return false
	}
	return doublestar.MatchUnvalidated(r.rest, strings.TrimPrefix(file, r.base+"/"))
}

var (
	escapeGlob   = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`).Replace
	unescapeGlob = strings.NewReplacer(`\\`, `\`, `\*`, `*`, `\?`, `?`, `\[`, `[`, `\]`, `]`, `\{`, `{`, `\}`, `}`).Replace
)
