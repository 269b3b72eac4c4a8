package unmanaged

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// resource is one of a state, with its block. Its identity, values and arguments are JSON.
type resource struct {
	address, identity, values string
	arguments, provider       string
	before                    string // its values before the refresh, if that has changed them
	isRemoved                 bool   // from the code
}

func (r resource) resourceType() string {
	resourceType, _, _ := strings.Cut(strings.TrimPrefix(r.address, "data."), ".")
	return resourceType
}

const oneProvider = `"aws": {"name": "aws", "expressions": {"region": {}}}`

// planWith takes the members of provider_config.
func planWith(t *testing.T, providers string, resources ...resource) *plan.Plan {
	t.Helper()
	var state, blocks, drift []string
	for _, r := range resources {
		mode := "managed"
		if strings.HasPrefix(r.address, "data.") {
			mode = "data"
		}
		values := cmp.Or(r.values, "{}")
		state = append(state, fmt.Sprintf(`{"address": %q, "mode": %q, "type": %q, "identity": %s, "values": %s}`,
			r.address, mode, r.resourceType(), cmp.Or(r.identity, "null"), values))
		if !r.isRemoved {
			blocks = append(blocks, fmt.Sprintf(`{"address": %q, "mode": %q, "provider_config_key": %q, "expressions": %s}`,
				r.address, mode, cmp.Or(r.provider, "aws"), cmp.Or(r.arguments, "{}")))
		}
		if r.before != "" {
			drift = append(drift, testkit.Change{Address: r.address, Actions: "update", Before: r.before, After: values}.String())
		}
	}
	text := fmt.Sprintf(`{
		"format_version": "1.2", "planned_values": {}, "resource_drift": [%s],
		"prior_state": {"values": {"root_module": {"resources": [%s]}}},
		"configuration": {"provider_config": {%s}, "root_module": {"resources": [%s]}}
	}`, strings.Join(drift, ","), strings.Join(state, ","), providers, strings.Join(blocks, ","))
	p, err := plan.Read(strings.NewReader(text), nil)
	testkit.NoError(t, err)
	return p
}

// schemaOf has types as the AWS provider has them: IAM's have no region, and those of EC2 take filters.
func schemaOf(t *testing.T, types ...string) Schema {
	t.Helper()
	var lists []string
	for _, resourceType := range types {
		block := `{"attributes": {"region": {}}}`
		_, hasDefaults := defaultFilters[resourceType]
		switch {
		case strings.HasPrefix(resourceType, "aws_iam_"):
			block = `{}`
		case hasDefaults || strings.HasSuffix(resourceType, "_rule"):
			block = `{"attributes": {"region": {}}, "block_types": {"filter": {}}}`
		}
		lists = append(lists, fmt.Sprintf(`%q: {"block": %s}`, resourceType, block))
	}
	text := `{"provider_schemas": {"aws": {"list_resource_schemas": {` + strings.Join(lists, ",") + `}}}}`
	schema, err := ReadSchema(strings.NewReader(text))
	testkit.NoError(t, err)
	return schema
}

func startLine(list string) string { return fmt.Sprintf(`{"list_start": {"address": %q}}`+"\n", list) }

func foundLine(list, identity, title string) string {
	return fmt.Sprintf(`{"list_resource_found": {"address": %q, "identity": %s, "display_name": %q}}`+"\n", list, identity, title)
}

func completeLine(list string, total int) string {
	return fmt.Sprintf(`{"list_complete": {"address": %q, "total": %d}}`+"\n", list, total)
}

func errorLine(list, summary string) string {
	return fmt.Sprintf(`{"diagnostic": {"severity": "error", "summary": %q, "address": %q}}`+"\n", summary, list)
}

// wholeList is what the tool prints for a list that finds objects of those names.
func wholeList(list string, names ...string) string {
	lines := startLine(list)
	for _, name := range names {
		lines += foundLine(list, fmt.Sprintf(`{"name": %q}`, name), name)
	}
	return lines + completeLine(list, len(names))
}

func outputOf(t *testing.T, lines, failure string) Output {
	t.Helper()
	output, err := ReadOutput(strings.NewReader(lines))
	testkit.NoError(t, err)
	output.Failure = failure
	return output
}

func wantText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(text), " ")
	for _, want := range wanted {
		if !strings.Contains(squeezed, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
}
