package cli

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/pipeline"
	"github.com/tfwarden/tfwarden/internal/testkit"
)

func TestActionFileMatchesTheTable(t *testing.T) {
	var b strings.Builder
	b.WriteString(`name: tfwarden
description: Plan, guard and apply Terraform and OpenTofu changes, and report drift without false alarms.
branding:
  icon: shield
  color: purple

inputs:
`)
	for _, in := range inputs(&pipeline.Options{}) {
		fmt.Fprintf(&b, "  %s:\n    description: %s\n", in.name, strconv.Quote(in.help))
		if in.name == "github-token" {
			b.WriteString("    default: ${{ github.token }}\n")
		} else if in.fallback != "" {
			fmt.Fprintf(&b, "    default: %q\n", in.fallback)
		}
	}
	b.WriteString("\noutputs:\n")
	for _, out := range outputs {
		fmt.Fprintf(&b, "  %s:\n    description: %s\n", out.name, strconv.Quote(out.help))
	}
	b.WriteString("\nruns:\n  using: docker\n  image: Dockerfile\n")
	testkit.Golden(t, testkit.Path("action.yml"), b.String())
}

func TestReferenceMatchesTheTable(t *testing.T) {
	inputRows := "| Input | Default | Meaning |\n|---|---|---|\n"
	for _, in := range inputs(&pipeline.Options{}) {
		fallback := ""
		if in.fallback != "" {
			fallback = "`" + in.fallback + "` "
		}
		inputRows += fmt.Sprintf("| `%s` | %s| %s |\n", in.name, fallback, in.help)
	}
	outputRows := "| Output | Meaning |\n|---|---|\n"
	for _, out := range outputs {
		outputRows += fmt.Sprintf("| `%s` | %s |\n", out.name, out.help)
	}

	path := testkit.Path("docs/reference.md")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := string(data)
	for heading, rows := range map[string]string{"Input": inputRows, "Output": outputRows} {
		table := regexp.MustCompile(`(?m)^\| ` + heading + ` \|.*\n(\|.*\n)*`)
		if !table.MatchString(page) {
			t.Fatalf("the page has no %s table", heading)
		}
		page = table.ReplaceAllLiteralString(page, rows)
	}
	testkit.Golden(t, path, page)
}
