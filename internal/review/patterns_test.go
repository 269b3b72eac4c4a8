package review

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// step is a change of one resource, whose old values are always the same.
type step struct{ actions, after, unknown, sensitive string }

func (s step) fingerprint(t *testing.T, key Key) Fingerprint {
	t.Helper()
	text := fmt.Sprintf(`{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"a_b.c","mode":"managed","type":"a_b","change":{
		"actions":[%s],"before":{"id":"1","size":1,"vpc":"old"},"after":%s,"after_unknown":%s,"before_sensitive":{},"after_sensitive":%s}}]}`,
		s.actions, s.after, cmp.Or(s.unknown, "{}"), cmp.Or(s.sensitive, "{}"))
	p, err := plan.Read(strings.NewReader(text), nil)
	testkit.NoError(t, err)
	return FingerprintOf(p, key, volatile.Effects{})
}

func TestWhatAPreviewsRecordProves(t *testing.T) {
	const (
		update  = `"update"`
		replace = `"delete","create"`
	)
	scalar := step{actions: update, after: `{"id":"1","size":2}`, unknown: `{"vpc":true}`}
	replaced := step{actions: replace, after: `{"size":2}`, unknown: `{"id":true,"vpc":true}`}
	rules := step{actions: update, after: `{"id":"1","size":1,"vpc":[{"port":22,"from":"a"},{"port":80,"from":"b"},{"port":443}]}`,
		unknown: `{"vpc":[{},{},{"from":true}]}`}
	withRules := func(list string) step {
		return step{actions: update, after: `{"id":"1","size":1,"vpc":[` + list + `]}`}
	}
	const (
		ssh = `{"port":22,"from":"a"}`
		web = `{"port":80,"from":"b"}`
		tls = `{"port":443,"from":"x"}`
	)
	for name, c := range map[string]struct {
		preview, fresh step
		isProved       bool
	}{
		"any value":                   {scalar, step{actions: update, after: `{"id":"1","size":2,"vpc":{"a":[1]}}`}, true},
		"the old value":               {scalar, step{actions: update, after: `{"id":"1","size":2,"vpc":"old"}`}, true},
		"another known value":         {scalar, step{actions: update, after: `{"id":"1","size":3,"vpc":"new"}`}, false},
		"one more attribute":          {scalar, step{actions: update, after: `{"id":"1","size":2,"vpc":"new","public":true}`}, false},
		"one more unknown":            {scalar, step{actions: update, after: `{"id":"1","vpc":"new"}`, unknown: `{"size":true}`}, false},
		"an update becomes a replace": {scalar, step{actions: replace, after: `{"id":"1","size":2,"vpc":"new"}`}, false},
		"a replacement stays one":     {replaced, step{actions: replace, after: `{"size":2,"vpc":"new"}`, unknown: `{"id":true}`}, true},
		"it becomes an update":        {replaced, step{actions: update, after: `{"id":"1","size":2,"vpc":"old"}`}, true},
		"it becomes a delete":         {replaced, step{actions: `"delete"`, after: `null`}, false},
		"a set in another order":      {rules, withRules(tls + "," + ssh + "," + web), true},
		"known elements swap":         {rules, withRules(web + "," + ssh + "," + tls), false},
		"a known element differs":     {rules, withRules(`{"port":22,"from":"0.0.0.0/0"},` + web + "," + tls), false},
		"a known part differs":        {rules, withRules(ssh + "," + web + `,{"port":3389,"from":"x"}`), false},
		"one more element":            {rules, withRules(ssh + "," + web + "," + tls + `,{"port":443,"from":"y"}`), false},
		"an element is missing":       {rules, withRules(ssh + "," + web), false},
	} {
		for _, key := range []Key{"", "a made-up key"} {
			record := result.Record{Passed: true, IsPreview: true}
			Fill(&record, c.preview.fingerprint(t, key), nil, true, key)
			decision := Decide(c.fresh.fingerprint(t, key), []Merged{{Records: []result.Record{record}}})
			if (decision.Reason == "") != c.isProved {
				t.Errorf("%s: got %+v", name, decision)
			}
		}
	}
}

func TestAnOrdinaryRecordLetsNothingVary(t *testing.T) {
	record := result.Record{Passed: true}
	Fill(&record, step{actions: `"update"`, after: `{"id":"1","size":1}`, unknown: `{"vpc":true}`}.fingerprint(t, ""), nil, true, "")
	fresh := step{actions: `"update"`, after: `{"id":"1","size":1,"vpc":"new"}`}.fingerprint(t, "")
	testkit.Equal(t, Decide(fresh, []Merged{{Records: []result.Record{record}}}).Reason, result.ReasonPlanChanged)
}

func TestWithoutAKeyAPatternSaysNothingOfASecret(t *testing.T) {
	patternsFor := func(secret string) string {
		preview := step{actions: `"update"`, after: `{"id":"1","size":1,"vpc":{"pw":"` + secret + `"}}`, unknown: `{"vpc":{"host":true}}`, sensitive: `{"vpc":true}`}
		record := result.Record{IsPreview: true}
		Fill(&record, preview.fingerprint(t, ""), nil, true, "")
		return record.PatternSet
	}
	testkit.Equal(t, patternsFor("one"), patternsFor("two"))
}

// planOf has a change for each of the entries, which are a name and the members of its change.
func planOf(t *testing.T, entries map[string]string) Fingerprint {
	t.Helper()
	var changes []string
	for name, change := range entries {
		changes = append(changes, fmt.Sprintf(`{"address":"a_b.%s","mode":"managed","type":"a_b",
			"change":{%s,"before_sensitive":{},"after_sensitive":{}}}`, name, change))
	}
	p, err := plan.Read(strings.NewReader(`{"format_version":"1.2","planned_values":{},"resource_changes":[`+strings.Join(changes, ",")+`]}`), nil)
	testkit.NoError(t, err)
	return FingerprintOf(p, "", volatile.Effects{})
}

func proves(preview, fresh Fingerprint) bool {
	record := result.Record{Passed: true, IsPreview: true}
	Fill(&record, preview, nil, true, "")
	return Decide(fresh, []Merged{{Records: []result.Record{record}}}).Reason == ""
}

func TestAReplacementsUnsetZerosDoNotRuleOutAnUpdate(t *testing.T) {
	const (
		before  = `"before":{"id":"1","vpc":"old","public":false,"index":0,"guarded":true},`
		replace = before + `"actions":["delete","create"],`
		update  = before + `"actions":["update"],`
	)
	preview := planOf(t, map[string]string{"c": replace + `"after":{"guarded":true},"after_unknown":{"id":true,"vpc":true}`})
	for fresh, want := range map[string]bool{
		replace + `"after":{"vpc":"new","guarded":true},"after_unknown":{"id":true}`:               true,
		replace + `"after":{"vpc":"new","guarded":true,"public":true},"after_unknown":{"id":true}`: false,
		replace + `"after":{"vpc":"new"},"after_unknown":{"id":true}`:                              false,
		update + `"after":{"id":"1","vpc":"new","public":false,"index":0,"guarded":true}`:          true,
		update + `"after":{"id":"1","vpc":"new","public":true,"index":0,"guarded":true}`:           false,
	} {
		if proves(preview, planOf(t, map[string]string{"c": fresh})) != want {
			t.Errorf("%s: want %t", fresh, want)
		}
	}
}

func TestADestroyGoesWithoutAnotherChangeOnlyIfThatWasWhollyUnknown(t *testing.T) {
	const destroy = `"actions":["delete"],"before":{"id":"2"},"after":null`
	for target, want := range map[string]bool{"old": true, "new": false} {
		values := `"before":{"id":"1","target":"old","vpc":"a"},"after":{"id":"1","target":"` + target + `"},"after_unknown":{"vpc":true}`
		for _, actions := range []string{`"actions":["update"],`, `"actions":["delete","create"],`} {
			preview := planOf(t, map[string]string{"old": destroy, "router": actions + values})
			testkit.Equal(t, proves(preview, planOf(t, map[string]string{"old": destroy})), want)
		}
	}
}
