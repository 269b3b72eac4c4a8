package redact

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Outputs returns the outputs that hold no secret. One that the configuration
// does not call sensitive may still be a copy of what is.
func (r Redactor) Outputs(outputs map[string]jsontext.Value) map[string]jsontext.Value {
	safe := map[string]jsontext.Value{}
	for name, raw := range outputs {
		v, err := value.Parse(raw)
		if err != nil || secret.Named(name) {
			continue
		}
		r.Secrets.Hide(v, secret.Owner{Name: name})
		if r.showsWhole(v) {
			safe[name] = raw
		}
	}
	return safe
}

// showsWhole reports whether a value that went through Hide has nothing to leave out.
func (r Redactor) showsWhole(root *value.Value) bool {
	whole := true
	root.Walk(func(v *value.Value) bool {
		_, why := r.Secrets.ScrubValue(v.Text)
		whole = whole && why == 0 && !v.IsConcealed() && !v.SecretKey && r.showsWhole(v.Document())
		return whole
	})
	return whole
}
