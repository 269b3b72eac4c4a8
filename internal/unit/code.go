package unit

import (
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

// This file finds the code that the tool runs for a unit.

func (r *reading) addSource(c *config, attribute *hclsyntax.Attribute) {
	source := c.withStandIns(attribute.Expr)
	r.found.HasSource = source != ""
	r.found.Source = ""
	source, _, _ = strings.Cut(strings.TrimPrefix(source, "file://"), "?")
	switch {
	case source == "" || isRemote(source):
	case strings.Contains(source, StandIn):
		c.unresolved(attribute.SrcRange)
	default:
		r.found.Source = r.reader.local(workdir.Resolve(r.dir, source))
	}
}

// isRemote reports whether a source has a scheme, or starts with a host.
func isRemote(source string) bool {
	first, _, _ := strings.Cut(source, "/")
	return !strings.HasPrefix(first, ".") && strings.ContainsAny(first, ":.")
}

// localSource matches the source of a module that is on the disk.
var localSource = regexp.MustCompile(`\bsource\s*=\s*"(\.{0,2}/[^"]*)"`)

// addGeneratedCalls reads a relative source from where the tool runs.
func (r *reading) addGeneratedCalls(own *config) {
	top := r.dir
	if r.found.Source != "" {
		top = r.reader.abs(r.found.Source)
	}
	for _, generated := range r.found.Generated {
		if !strings.Contains(generated.Contents, "module") {
			continue
		}
		for _, match := range localSource.FindAllStringSubmatch(generated.Contents, -1) {
			switch source := match[1]; {
			case strings.Contains(source, StandIn):
				own.unresolvedCall("a generated module")
			case path.IsAbs(source) && !r.isInRepository(source):
			case !path.IsAbs(source) && r.found.HasSource && r.found.Source == "": // it lies in what is downloaded
			default:
				r.found.Calls = append(r.found.Calls, r.reader.local(workdir.Resolve(top, source)))
			}
		}
	}
}
