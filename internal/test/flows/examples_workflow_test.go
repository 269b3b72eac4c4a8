package flows

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// example is a workflow from the documentation.
type example struct {
	text   string
	events []string
	jobs   []exampleJob // in the file's order, in which each follows those that it needs
}

type exampleJob struct {
	name        string
	If          string
	Needs       yaml.Node
	Permissions fakegithub.Permissions
	Outputs     map[string]string
	Strategy    struct{ Matrix yaml.Node }
	Steps       []exampleStep
}

type exampleStep struct {
	ID, If, Uses, Run string
	With              with
}

// readExamples returns the README's workflow and those in docs/examples, by file name.
func readExamples(t *testing.T) map[string]example {
	t.Helper()
	paths, err := filepath.Glob(testkit.Path("docs/examples/*.yml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no examples: %v", err)
	}
	_, readme, _ := strings.Cut(testkit.Read(t, testkit.Path("README.md")), "```yaml\n")
	readme, _, _ = strings.Cut(readme, "```")
	examples := map[string]example{"README.md": parseExample(t, readme)}
	for _, path := range paths {
		examples[filepath.Base(path)] = parseExample(t, testkit.Read(t, path))
	}
	return examples
}

func parseExample(t *testing.T, text string) example {
	t.Helper()
	var workflow struct {
		On, Jobs    yaml.Node
		Permissions fakegithub.Permissions
	}
	err := yaml.Unmarshal([]byte(text), &workflow)
	if err != nil || workflow.Permissions == nil || len(workflow.Jobs.Content) == 0 {
		t.Fatalf("want a workflow with permissions and jobs: %v\n%s", err, text)
	}
	parsed := example{text: text, events: namesIn(workflow.On)}
	for pair := range slices.Chunk(workflow.Jobs.Content, 2) {
		job := exampleJob{name: pair[0].Value}
		err := pair[1].Decode(&job)
		if err != nil {
			t.Fatal(err)
		}
		if job.Permissions == nil {
			job.Permissions = workflow.Permissions
		}
		parsed.jobs = append(parsed.jobs, job)
	}
	return parsed
}

// namesIn returns a scalar, the items of a list, or the keys of a mapping.
func namesIn(node yaml.Node) []string {
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}
	}
	var names []string
	for i, child := range node.Content {
		if node.Kind == yaml.SequenceNode || i%2 == 0 {
			names = append(names, child.Value)
		}
	}
	return names
}

// rootDir is the folder of the root that the workflow is about.
func (e example) rootDir() string {
	named := regexp.MustCompile(`working-directory: (\S+)`).FindStringSubmatch(e.text)
	if named == nil {
		return "envs/prod"
	}
	return named[1]
}

var eventCondition = regexp.MustCompile(`^github\.event_name (==|!=) '(\w+)'$`)

// conditionsThatHold are true all through the story.
var conditionsThatHold = []string{
	"",
	"always()",
	"!cancelled()",
	"needs.expired.outputs.count > 0", // an empty matrix runs no job
	"needs.roots.outputs.count > 0",
	"needs.plan.outputs.changes == 'true'",
	"vars.RECONCILE == 'true'",
	"github.event.pull_request.head.repo.full_name == github.repository",
}

// starts reports whether an event triggers the workflow, and meets the job's condition.
func (e example) starts(t *testing.T, job exampleJob, event string) bool {
	t.Helper()
	if !slices.Contains(e.events, event) {
		return false
	}
	if strings.Contains(job.If, "startsWith(github.event.comment.body") { // the stories post only the line
		return true
	}
	for term := range strings.SplitSeq(job.If, " && ") {
		comparison := eventCondition.FindStringSubmatch(term)
		if comparison == nil && !slices.Contains(conditionsThatHold, term) {
			t.Fatalf("the condition %q is unknown: add it to conditionsThatHold", term)
		}
		if comparison != nil && (comparison[1] == "==") != (comparison[2] == event) {
			return false
		}
	}
	return true
}

func (j exampleJob) runsCommand(name string) bool {
	return slices.ContainsFunc(j.Steps, func(s exampleStep) bool { return s.isTfwarden() && s.With["command"] == name })
}

func (s exampleStep) isTfwarden() bool { return strings.Contains(s.Uses, "/tfwarden@") }

func (s exampleStep) logsIn() bool {
	return strings.HasPrefix(s.Uses, "aws-actions/configure-aws-credentials@")
}
