package drift

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Place is what the ways out need to know of the root.
type Place struct {
	Root       string
	ConfigName string
	Apply      []string // the command that applies the root
	Inputs     bool     // the root needs backend-config or var too, which may be secret
	UsesMocks  bool     // its plan has values that an apply must never store
}

// waysOut are the three ends of a finding: revert it, codify it, or declare
// that something else owns it.
func (p Place) waysOut(f *result.Finding, changed []value.Path, code []string) []result.Help {
	apply := result.Help{Language: "sh", Items: []string{shellescape.QuoteCommand(append(slices.Clone(p.Apply), "-target="+f.Address))}}
	if p.Inputs {
		apply.Head = "# after init with this root's backend-config, and with its var values"
	}
	codify := result.Help{Text: "Keep it: change these parts of the resource in the code.", Language: "hcl", Items: code}
	switch f.Class {
	case result.Unapplied:
		apply.Text = "Apply it: run your apply workflow, or"
		codify = result.Help{Text: "Drop it: revert the commit that changed the code."}
	case result.DeletedOutside:
		apply.Text = "Revert it: create it again with your apply workflow, or"
		codify = result.Help{Text: "Keep it: remove the resource from the code."}
	case result.UndeclaredAccess:
		apply = result.Help{Text: "Revert it: take the access away at the provider. An apply leaves it alone."}
		codify.Text = "Keep it: declare it in the code, as a resource of its own if the others like it are."
	default:
		apply.Text = "Revert it: run your apply workflow, or"
	}
	if p.UsesMocks && len(apply.Items) > 0 {
		apply = result.Help{Text: "Do not apply it yet: that would store mock values. Apply its dependencies first."}
	}
	return []result.Help{apply, codify, p.ignoreHelp(f, changed)}
}

// OfferLine has each finding that an apply would end give the line that asks for that apply, in place of a command.
func OfferLine(d *result.Drift, line string) {
	const how = ": post this line on the drift issue. It applies the root's whole plan."
	for i := range d.Findings {
		f := &d.Findings[i]
		if f.Class != result.ChangedOutside && f.Class != result.DeletedOutside && f.Class != result.Unapplied {
			continue
		}
		verb, _, _ := strings.Cut(f.WaysOut[0].Text, ":")
		f.WaysOut[0] = result.Help{Text: verb + how, Language: "text", Items: []string{line}}
	}
}

// ignoreHelp gives the drift.ignore entry that hands the changed places over.
func (p Place) ignoreHelp(f *result.Finding, changed []value.Path) result.Help {
	entry := "    - address: " + config.Scalar(f.Address)
	if paths := ownedPaths(changed); len(paths) > 0 {
		entry += "\n      attributes: [" + strings.Join(paths, ", ") + "]"
	}
	entry += "\n      root: " + config.Scalar(p.Root) + "\n      reason: owned by something other than the code"
	return result.Help{
		Text:     "Ignore it, if a controller owns it: add to " + prose.Code(p.ConfigName),
		Language: "yaml",
		Head:     "drift:\n  ignore:",
		Items:    []string{entry},
	}
}

// mirrorsOneOf reports whether a path is in an attribute such as tags_all, and only repeats one of the others.
func mirrorsOneOf(path string, others []string) bool {
	for mirror, source := range result.Mirrors {
		if rest, isMirror := strings.CutPrefix(path, mirror); isMirror {
			return slices.Contains(others, source+rest)
		}
	}
	return false
}

// ownedPaths spells the changed places for drift.ignore. An element's position
// may be another at the next check, so each index is [*].
func ownedPaths(changed []value.Path) []string {
	var paths []string
	for _, path := range changed {
		path = slices.Clone(path)
		if at := slices.IndexFunc(path, hasSecretKey); at >= 0 {
			path = path[:at]
		}
		for len(path) > 0 && path[len(path)-1].IsIndex {
			path = path[:len(path)-1]
		}
		for i := range path {
			path[i].Index = value.AnyIndex
		}
		if len(path) > 0 {
			paths = append(paths, path.String())
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	var spelt []string
	for _, path := range paths {
		if !mirrorsOneOf(path, paths) {
			spelt = append(spelt, config.Scalar(path))
		}
	}
	return spelt
}

func hasSecretKey(step value.Step) bool { return strings.Contains(step.Key, secret.Placeholder) }
