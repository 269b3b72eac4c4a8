package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
)

// Root scrubs a root's result, in place. It is the one way from the work on a
// root to anything that renders or stores it, and comes last, when every secret
// is known. Until then the result may hold secrets in clear.
//
// late holds the secrets that were learnt after its values were printed.
//
// It leaves alone what must be matched or pasted exactly: names, addresses and
// digests. Its test lists those fields, and fails for a new one that is neither.
func Root(root *result.Root, secrets, late *secret.Set) {
	s := scrubber{secrets: secrets, late: late}
	if root.Failure != nil {
		// In this order: with a capital, a secret at the start would go unrecognised.
		message := prose.Sentence(secrets.Scrub(root.Failure.Message))
		root.Failure = &result.Failure{Reason: root.Failure.Reason, Message: message}
	}
	root.Diagnostics = s.diagnostics(root.Diagnostics)
	s.messages(root.Identities, root.Warnings, root.Guard.Denials, root.Providers)
	for i := range root.Notes {
		s.advice(&root.Notes[i])
	}
	s.message(&root.Partial)
	s.message(&root.Preview)
	s.changes(root.Changes, root.Outputs, root.Invocations)
	s.findings(root.Undone)
	s.help(root.Guard.Help)
	for i := range root.Policy {
		s.message(&root.Policy[i].Address) // a policy may put anything there
		s.message(&root.Policy[i].Message)
	}
	if drift := root.Drift; drift != nil {
		s.findings(drift.Findings, drift.Tolerated, drift.Absorbed)
		s.unmanaged(drift.Unmanaged)
	}
	if unlock := root.Unlock; unlock != nil && unlock.Released != nil {
		s.message(&unlock.Released.ID)
		s.message(&unlock.Released.Who)
		s.message(&unlock.Released.Operation)
	}
	if apply := root.Apply; apply != nil {
		s.message(&apply.Proof)
		s.changes(apply.Remaining)
		apply.Outputs = Redactor{Secrets: secrets}.Outputs(apply.Outputs)
	}
}

type scrubber struct{ secrets, late *secret.Set }

// message scrubs prose, which may quote anything.
func (s scrubber) message(text *string) {
	if *text != "" {
		*text = s.secrets.Scrub(*text)
	}
}

func (s scrubber) messages(lists ...[]string) {
	for _, texts := range lists {
		for i := range texts {
			s.message(&texts[i])
		}
	}
}

var literalOrWords = regexp.MustCompile("`[^`]*`|[^`]+")

// advice scrubs our own words but for their literals, which are the addresses,
// files and commands that the reader must type.
func (s scrubber) advice(text *string) {
	*text = literalOrWords.ReplaceAllStringFunc(*text, func(part string) string {
		if strings.HasPrefix(part, "`") {
			return part
		}
		return s.secrets.Scrub(part)
	})
}

// printed scrubs a value that a Redactor has printed, of the secrets that were learnt since.
func (s scrubber) printed(text *string) { *text = s.late.ScrubKnown(*text) }

// lineStart matches a line's sign, which the renderers rely on, and the name of its attribute.
var lineStart = regexp.MustCompile(`^.? *(?:[a-z][a-z_]* = )?`)

func (s scrubber) diff(lines []string) {
	if s.late.Len() == 0 {
		return
	}
	for i, line := range lines {
		start := lineStart.FindString(line)
		lines[i] = start + s.late.ScrubKnown(line[len(start):])
	}
}

// diagnostics also drops repeats, which differing secrets may have told apart.
func (s scrubber) diagnostics(all []result.Diagnostic) []result.Diagnostic {
	for i := range all {
		all[i] = withoutCommand(all[i])
		s.message(&all[i].Summary)
		s.message(&all[i].Detail)
	}
	seen := map[result.Diagnostic]bool{}
	return slices.DeleteFunc(all, func(diagnostic result.Diagnostic) bool {
		repeated := seen[diagnostic]
		seen[diagnostic] = true
		return repeated
	})
}

func (s scrubber) changes(lists ...[]result.Change) {
	for _, changes := range lists {
		for i := range changes {
			change := &changes[i]
			s.printed(&change.Cause)
			s.message(&change.Ruling)
			s.printed(&change.ImportID)
			s.printed(&change.Name)
			s.widenings(change.Access)
			s.attributes(change.Forces)
			s.diff(change.Diff)
		}
	}
}

func (s scrubber) findings(lists ...[]result.Finding) {
	for _, findings := range lists {
		for i := range findings {
			s.widenings(findings[i].Widenings)
			s.attributes(findings[i].Attributes)
			s.diff(findings[i].Diff)
			s.help(findings[i].WaysOut)
			s.code(findings[i].WaysOut)
		}
	}
}

// code drops whole what would keep an outside change, if it has a secret: pasted with a placeholder, it would overwrite that.
func (s scrubber) code(waysOut []result.Help) {
	for _, way := range waysOut {
		for i, item := range way.Items {
			if way.Language == "hcl" && s.late.ScrubKnown(item) != item {
				way.Items[i] = "# a new value is secret"
			}
		}
	}
}

func (s scrubber) unmanaged(inventory *result.Unmanaged) {
	if inventory == nil {
		return
	}
	s.findings(inventory.Deferred)
	for i := range inventory.Objects {
		object := &inventory.Objects[i]
		s.printed(&object.Name)
		s.printed(&object.Title)
		s.printed(&object.Import)
	}
	for i := range inventory.Gaps {
		s.advice(&inventory.Gaps[i].Text)
		s.message(&inventory.Gaps[i].Detail)
	}
	for i := range inventory.Notes {
		s.advice(&inventory.Notes[i])
	}
}

func (s scrubber) widenings(widenings []result.Widening) {
	for i := range widenings {
		s.printed(&widenings[i].Text)
	}
}

func (s scrubber) attributes(attributes []result.Attribute) {
	for i := range attributes {
		s.path(&attributes[i].Path)
		s.printed(&attributes[i].Old)
		s.printed(&attributes[i].New)
	}
}

// path keeps the name of the attribute that it starts with. A map's key may follow.
func (s scrubber) path(path *string) {
	if at := strings.IndexAny(*path, ".["); at >= 0 {
		*path = (*path)[:at] + s.late.ScrubKnown((*path)[at:])
	}
}

func (s scrubber) help(help []result.Help) {
	for i := range help {
		s.advice(&help[i].Text)
	}
}
