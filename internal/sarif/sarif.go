// Package sarif reads what scanners such as TFLint, Trivy and Checkov report.
// It never takes a result's snippet, which quotes the source with its secrets.
package sarif

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Result is one finding of a scanner.
type Result struct {
	Tool, Rule, Message string
	Level               result.Level
	// URI is as the file has it: mostly a relative path. Base is the file: URL that it is relative to, if the file says.
	URI, Base     string
	Line, EndLine int
	// WrittenIn is the directory of the SARIF file, where its scanner most likely ran. Read leaves it to the caller.
	WrittenIn string
	// OfPlan says that Trivy read a plan's JSON, for which it invents a main.tf and its lines.
	OfPlan bool
}

type (
	log struct {
		Runs *[]run `json:"runs"`
	}
	run struct {
		Tool struct {
			Driver struct {
				Name  string `json:"name"`
				Rules []rule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []struct {
			Successful *bool `json:"executionSuccessful"`
		} `json:"invocations"`
		Bases   map[string]artifact `json:"originalUriBaseIds"`
		Results []entry             `json:"results"`
	}
	rule struct {
		ID      string  `json:"id"`
		Short   message `json:"shortDescription"`
		Default struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	entry struct {
		Rule         string        `json:"ruleId"`
		RuleIndex    *int          `json:"ruleIndex"`
		Baseline     string        `json:"baselineState"`
		Kind         string        `json:"kind"`
		Level        string        `json:"level"`
		Message      message       `json:"message"`
		Suppressions []suppression `json:"suppressions"`
		Locations    []struct {
			Physical struct {
				Artifact artifact `json:"artifactLocation"`
				Region   struct {
					Line    int `json:"startLine"`
					EndLine int `json:"endLine"`
				} `json:"region"`
			} `json:"physicalLocation"`
		} `json:"locations"`
	}
	suppression struct {
		Status string `json:"status"`
	}
	artifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId"`
	}
	message struct {
		Text string `json:"text"`
	}
)

// Read reads a SARIF file. One that says its scan failed is an error. No error quotes the input.
func Read(input io.Reader) ([]Result, error) {
	var file log
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	if json.UnmarshalRead(text, &file, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil || file.Runs == nil {
		return nil, errors.New("it is not a whole SARIF file. Have the scanner write one, with nothing else in it")
	}
	if len(*file.Runs) == 0 {
		return nil, errors.New("it holds no scan. See the log of the scanner's step")
	}
	var results []Result
	for i := range *file.Runs {
		r := &(*file.Runs)[i]
		if r.hasFailed() {
			return nil, fmt.Errorf("it says that %.40q did not finish. See that step's log", r.Tool.Driver.Name)
		}
		more, err := r.results()
		if err != nil {
			return nil, err
		}
		results = append(results, more...)
	}
	return results, nil
}

// hasFailed knows that TFLint reports its own errors as the results of a second run,
// and that in SARIF a scan without findings has an empty list, while one that never began has none.
func (r *run) hasFailed() bool {
	saysSuccess := false
	for _, invocation := range r.Invocations {
		if invocation.Successful != nil && !*invocation.Successful {
			return true
		}
		saysSuccess = saysSuccess || invocation.Successful != nil
	}
	if r.Tool.Driver.Name == "tflint-errors" {
		return len(r.Results) > 0
	}
	return r.Results == nil && !saysSuccess
}

func (r *run) results() ([]Result, error) {
	rules := map[string]rule{}
	for _, known := range r.Tool.Driver.Rules {
		rules[known.ID] = known
	}
	var results []Result
	for _, e := range r.Results {
		if !e.isFinding() {
			continue
		}
		broken := rules[e.Rule]
		if i := e.RuleIndex; broken.ID == "" && i != nil && 0 <= *i && *i < len(r.Tool.Driver.Rules) {
			broken = r.Tool.Driver.Rules[*i]
		}
		level, isKnown := levels[strings.ToLower(cmp.Or(e.Level, broken.Default.Level))]
		if !isKnown {
			return nil, errors.New("a result's level is none of SARIF's: `error`, `warning`, `note` and `none`")
		}
		found := Result{
			Tool:    r.Tool.Driver.Name,
			Rule:    cmp.Or(e.Rule, broken.ID, "no rule"),
			Level:   level,
			Message: cmp.Or(gist(e.Message.Text), gist(broken.Short.Text), "no message"),
			OfPlan:  strings.Contains(e.Message.Text, "\nType: terraformplan\n"),
		}
		if len(e.Locations) > 0 {
			at := e.Locations[0].Physical
			found.URI = at.Artifact.URI
			found.Base = r.Bases[at.Artifact.Base].URI
			found.Line = at.Region.Line
			found.EndLine = max(at.Region.EndLine, at.Region.Line)
		}
		results = append(results, found)
	}
	return results, nil
}

func (e entry) isFinding() bool {
	return e.Kind != "pass" && e.Kind != "notApplicable" && e.Baseline != "absent" && !slices.ContainsFunc(e.Suppressions, isAccepted)
}

func isAccepted(s suppression) bool { return s.Status == "" || s.Status == "accepted" }

// levels maps SARIF's to ours. Any other is refused: to guess could let an error pass for a warning.
var levels = map[string]result.Level{
	"error":   result.LevelError,
	"warning": result.LevelWarning,
	"":        result.LevelWarning,
	"note":    result.LevelNote,
	"none":    result.LevelNote,
}

// gist is one line of a message. Trivy's is a form, whose other fields can quote the source.
func gist(text string) string {
	if !strings.HasPrefix(text, "Artifact: ") {
		line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		return strings.TrimSpace(line)
	}
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, "Message: "); found {
			return strings.TrimSpace(rest)
		}
	}
	return ""
}
