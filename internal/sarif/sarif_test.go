package sarif

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func logOf(results string) string {
	return `{"runs":[{"tool":{"driver":{"name":"lint","rules":[
		{"id":"R1","shortDescription":{"text":"the rule"},"defaultConfiguration":{"level":"error"}}]}},
		"originalUriBaseIds":{"ROOT":{"uri":"file:///repo/"}},"results":[` + results + `]}]}`
}

func TestReadResults(t *testing.T) {
	for name, c := range map[string]struct{ result, want string }{
		"its own level":          {`{"ruleId":"R1","level":"note","message":{"text":"bad"}}`, "R1 note bad"},
		"its rule's level":       {`{"ruleId":"R1"}`, "R1 error the rule"},
		"a rule by index":        {`{"ruleIndex":0}`, "R1 error the rule"},
		"an index out of range":  {`{"ruleIndex":-1},{"ruleIndex":1}`, "no rule warning no message; no rule warning no message"},
		"a level in capitals":    {`{"ruleId":"R2","level":"Error"}`, "R2 error no message"},
		"the level none":         {`{"ruleId":"R1","level":"none"}`, "R1 note the rule"},
		"several lines":          {`{"ruleId":"R1","message":{"text":"\nbad\r\npassword = 1"}}`, "R1 error bad"},
		"Trivy's form":           {`{"ruleId":"R1","message":{"text":"Artifact: a.tf\nMessage: bad\nLink: x"}}`, "R1 error bad"},
		"Trivy's secret":         {`{"ruleId":"R1","message":{"text":"Artifact: a.tf\nMatch: password = 1"}}`, "R1 error the rule"},
		"no finding":             {`{"kind":"pass"},{"kind":"notApplicable"},{"baselineState":"absent"}`, ""},
		"suppressed":             {`{"suppressions":[{"kind":"inSource"}]},{"suppressions":[{"status":"accepted"}]}`, ""},
		"a rejected suppression": {`{"ruleId":"R1","suppressions":[{"status":"rejected"}]}`, "R1 error the rule"},
	} {
		t.Run(name, func(t *testing.T) {
			results, err := Read(strings.NewReader(logOf(c.result)))
			testkit.NoError(t, err)
			var got []string
			for _, r := range results {
				got = append(got, fmt.Sprintf("%s %s %s", r.Rule, r.Level, r.Message))
			}
			testkit.Equal(t, strings.Join(got, "; "), c.want)
		})
	}
}

func TestReadALocationInEachEncoding(t *testing.T) {
	text := logOf(`{"ruleId":"R1","message":{"text":"Artifact: main.tf\nType: terraformplan\n"},"locations":[{"physicalLocation":
		{"artifactLocation":{"uri":"é.tf","uriBaseId":"ROOT"},"region":{"startLine":3,"snippet":{"text":"password = 1"}}}}]}`)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	testkit.NoError(t, err)
	want := Result{Tool: "lint", Rule: "R1", Message: "the rule", Level: "error", URI: "é.tf", Base: "file:///repo/", Line: 3, EndLine: 3, OfPlan: true}
	for _, encoded := range []string{text, "\ufeff" + text, wide} {
		results, err := Read(strings.NewReader(encoded))
		testkit.NoError(t, err)
		testkit.Equal(t, results, []Result{want})
	}
}

func TestReadRefuses(t *testing.T) {
	const broken = "not a whole SARIF file"
	for text, want := range map[string]string{
		"":                            broken,
		"{}":                          broken,
		logOf(`{"level":"HIGH"}`):     "level is none of SARIF's",
		`{"runs":[]}`:                 "holds no scan",
		`{"runs":null}`:               broken,
		`{"runs":[{"results":[`:       broken,
		"INFO\n" + logOf(""):          broken,
		logOf("") + logOf(""):         broken,
		`{"runs":[{"results":null}]}`: "did not finish",
		`{"runs":[null]}`:             "did not finish",
		`{"runs":[{}]}`:               "did not finish",
		`{"runs":[{"invocations":[{"executionSuccessful":false}]}]}`:             "did not finish",
		`{"runs":[{"tool":{"driver":{"name":"tflint-errors"}},"results":[{}]}]}`: "did not finish",
	} {
		_, err := Read(strings.NewReader(text))
		testkit.WantError(t, err, want)
	}
}
