package plan

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/value"
)

func outline(p *Plan) []string {
	var lines []string
	for _, c := range p.Changes {
		lines = append(lines, c.Address+" "+string(c.Action))
	}
	return lines
}

func inUTF16(text string, bigEndian bool) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestAPlanReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := testkit.Read(t, testkit.Plan("odd-keys-delete.tofu"))
	want, err := Read(strings.NewReader(clean), nil)
	if err != nil {
		t.Fatal(err)
	}
	pretty := jsontext.Value(clean)
	if err := pretty.Indent(); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM":       "\ufeff" + clean,
		"UTF-16 LE": inUTF16(clean+"\r\n", false),
		"UTF-16 BE": inUTF16(clean, true),
		"CRLF":      "\r\n" + strings.ReplaceAll(pretty.String(), "\n", "\r\n") + "\r\n\r\n",
		"wrapper": "[command]/opt/terraform-bin show -json tfplan\n" + clean + "::debug::Terraform exited with code 0.\n::debug::stdout: " +
			strings.Repeat(strings.TrimSpace(clean), 9) + "%0A\n::debug::stderr: \n::debug::exitcode: 0\n",
	} {
		for _, input := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var copied bytes.Buffer
			got, err := Read(input, &copied)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if diff := cmp.Diff(outline(want), outline(got)); diff != "" || !jsontext.Value(copied.Bytes()).IsValid() {
				t.Errorf("%s: the copy is not JSON, or: %s", name, diff)
			}
		}
	}
}

func TestWhatIsNoPlanIsNamed(t *testing.T) {
	clean := testkit.Read(t, testkit.Plan("mix.tofu"))
	with := func(changes string) string {
		return `{"format_version":"1.2","planned_values":{},"resource_changes":` + changes + `}`
	}
	for text, want := range map[string]string{
		"":                                 "it is empty",
		" \n":                              "it is empty",
		"PK\x03\x04abc":                    "a binary plan",
		"\x1f\x8b\x08":                     "gzip",
		"\x00{\x00}":                       "UTF-16 without a byte order mark",
		"\xff\x00\x80":                     "it is binary",
		"\xff\xfe":                         "it is empty",
		"{\x00}\x00":                       "not valid UTF-8 JSON",
		"null":                             "not an object",
		"[]":                               "not an object",
		"{}":                               "without a plan's",
		`{"format_version":"1.0"}`:         "without a plan's",
		`{"version":4,"lineage":"x"}`:      "it is a state",
		`{"@level":"info"}` + "\n" + `{}`:  "progress stream",
		`{"meta":{},"encrypted_data":"x"}`: "encrypted",
		"\nTerraform used the selected":    "it is text",
		clean[:len(clean)/2]:               "cut off",
		clean + clean:                      "a second plan",
		with(`[{"address":"a.b","change":{"actions":["delete"],"actions":["no-op"]}}]`): "the same key twice",
		with(`[null]`):                              "no address",
		with(`[{"address":"a.b"}]`):                 "no actions",
		with(`{}`):                                  "a type that no plan gives it",
		with(`[{"address":["hunter2"]}]`):           "a type that no plan gives it",
		with(`[],"resource_changes":[]`):            "the same key twice",
		with(`[],"x":` + strings.Repeat("[", 1000)): "limit of 500 levels",
		strings.Replace(clean, "1.2", "2.0", 1):     "upgrade tfwarden",
	} {
		_, err := Read(strings.NewReader(text), nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

// endless repeats a byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestTheSizeLimitEndsAnEndlessStream(t *testing.T) {
	l := &limiter{r: endless(' '), size: MaxBytes - 1<<20}
	if _, err := io.Copy(io.Discard, l); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestActionsThatAreNotKnownDestroy(t *testing.T) {
	for actions, want := range map[string]result.Action{
		"create,delete": result.Replace, "forget,create": result.ForgetCreate, "create,forget": result.ForgetCreate,
		"obliterate": result.Unknown, "update,delete": result.Unknown, "Delete": result.Unknown, "read": result.Unknown,
	} {
		p, err := Read(strings.NewReader(testkit.PlanOf([]testkit.Change{{Address: "a.b", Actions: actions}})), nil)
		if err != nil || p.Changes[0].Action != want || !want.Destroys() {
			t.Errorf("%s: got %v, %v", actions, p, err)
		}
	}
}

func TestCoverage(t *testing.T) {
	for _, c := range []struct {
		plan   string
		origin Origin
		want   string // part of the reason or of the error
	}{
		{"mix.terraform-0.13.7", Origin{}, ""},
		{"moved.tofu", Origin{}, ""},
		{"destroy-mode.tofu", Origin{}, ""},
		{"empty-config.tofu", Origin{}, ""},
		{"exclude.tofu", Origin{}, "nothing about 1 resource"},
		{"errored-hides-replace.tofu", Origin{Targeted: true}, "error: the tool marks it as errored"},
		{"prevent-destroy.terraform-1.5.7", Origin{}, "error: it leaves out"},
		{"prevent-destroy.terraform-1.5.7", Origin{Targeted: true}, "nothing about"},
		{"refresh-only-clean.tofu", Origin{}, "error: it looks like a refresh-only plan"},
		{"refresh-only-deleted.tofu", Origin{}, "error: it looks like a refresh-only plan"},
		{"refresh-only-deleted.tofu", Origin{RefreshOnly: true}, ""},
	} {
		p, err := Read(strings.NewReader(testkit.Read(t, testkit.Plan(c.plan))), nil)
		if err != nil {
			t.Fatal(err)
		}
		got, err := p.Coverage(c.origin)
		if err != nil {
			got = "error: " + err.Error()
		}
		unwanted := c.want == "" && got != ""
		if unwanted || !strings.Contains(got, c.want) {
			t.Errorf("%s %+v: got %q, want %q", c.plan, c.origin, got, c.want)
		}
	}
}

// FuzzRead holds that no input panics, and that a plan with a delete that a
// plain decoder can see never reads as one without.
func FuzzRead(f *testing.F) {
	for _, name := range []string{
		"mix.tofu", "sensitive-nested.terraform", "deposed.tofu", "action-trigger.terraform", "not-a-plan-state.tofu",
	} {
		f.Add([]byte(testkit.Read(f, testkit.Plan(name))))
	}
	f.Add([]byte(testkit.PlanOf([]testkit.Change{{Address: "a.b", Actions: "delete", Before: `{"a":[1]}`, BeforeMask: `{"a":[true]}`}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Read(bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		destroys := 0
		for i := range p.Changes {
			p.Changes[i].Values() // must not panic
			if p.Changes[i].Action.Destroys() {
				destroys++
			}
		}
		want := 0
		plain, _ := value.Parse(data) // nil for the forms that only Read takes
		for _, entry := range plain.Get("resource_changes").Elements() {
			for _, action := range entry.Get("change").Get("actions").Elements() {
				if action.Text == "delete" && entry.Get("mode").Str() == "managed" {
					want++
					break
				}
			}
		}
		if destroys < want {
			t.Errorf("%d destroys were read of %d", destroys, want)
		}
	})
}

func TestARepeatedKeyAmongTheValuesIsRead(t *testing.T) {
	p, err := Read(strings.NewReader(testkit.PlanOf([]testkit.Change{{Address: "a.b", Actions: "create", After: `{"x":1,"x":2}`}})), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, after := p.Changes[0].Values(); len(after.Items) != 1 || after.Get("x").Text != "2" {
		t.Errorf("got %v", after)
	}
}
