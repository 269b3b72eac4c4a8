package terraform

import (
	"fmt"
	"slices"
	"strings"
)

// tracer hands command lines to Settings.Trace.
type tracer struct{ settings Settings }

// Printf makes it terraform-exec's logger, which hears of each command before it starts.
func (t tracer) Printf(format string, args ...any) {
	if line, ok := strings.CutPrefix(fmt.Sprintf(format, args...), "[INFO] running Terraform command: "); ok {
		t.command(line)
	}
}

// command leaves out every assigned value, since a secret may be too short to be recognised.
func (t tracer) command(line string) {
	if t.settings.Trace == nil {
		return
	}
	assignments := slices.Concat(t.settings.Vars, t.settings.BackendConfig)
	// Longest first, since one assignment can be the start of another.
	slices.SortFunc(assignments, func(a, b string) int { return len(b) - len(a) })
	var replacements []string
	for _, assignment := range assignments {
		if name, _, ok := strings.Cut(assignment, "="); ok {
			replacements = append(replacements, assignment, name+"=…")
		}
	}
	t.settings.Trace(strings.NewReplacer(replacements...).Replace(line))
}
