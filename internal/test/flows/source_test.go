package flows

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestFindingsPointAtTheirBlocks(t *testing.T) {
	w := withOneTool(t)
	const call = `module "app" { source = "./app" }`
	w.commit(files{"app/main.tf": `resource "terraform_data" "db" { triggers_replace = 1 }`})
	w.deploy(call)
	pr := w.open(files{"app/main.tf": "\n" + `resource "terraform_data" "db" { triggers_replace = 2 }` + "\n" + grant("open", "*")})
	e := pr.event()
	s := w.run(e, nil).isDenied()

	file := "/blob/" + e.sha + "/app/main.tf"
	contains(t, pr.comment().Body, file+"#L2)", file+"#L3-L5)")
	contains(t, s.log, "::error file=app/main.tf,line=2,title=Blocked", "::warning file=app/main.tf,line=3,title=Public access")
}

func TestOneChangeOnManyTypesIsOneEntry(t *testing.T) {
	tags := func(key string) string {
		return fmt.Sprintf(`{"tags":{%[1]q:"cargo"},"tags_all":{%[1]q:"cargo"}}`, key)
	}
	var changes []testkit.Change
	for i := range 20 {
		changes = append(changes, updated(fmt.Sprintf("aws_t%d.r%d", i%4, i), tags("team"), tags("Owner")))
	}
	s := withOneTool(t).judge(testkit.PlanOf(changes), with{}).passes()
	contains(t, s.summary, "update 20 resources", "aws_t3.r19")
	if n := strings.Count(s.summary, "Owner"); n != 1 {
		t.Errorf("the new tag is shown %d times", n)
	}
}

func TestALargePlanIsGroupedByModule(t *testing.T) {
	var changes []testkit.Change
	for i := range 30 {
		changes = append(changes, created(fmt.Sprintf("module.m%d.x_y.r%d", i%2, i), fmt.Sprintf(`{"name":"object-%d"}`, i)))
	}
	s := withOneTool(t).judge(testkit.PlanOf(changes), with{}).passes()
	contains(t, s.summary, "<code>module.m1</code>: 15 to create", "<code>module.m1.x_y.r7</code> · <code>object-7</code>")
}

func TestAOneItemListThatForcesAReplacementReadsOldToNew(t *testing.T) {
	s := withOneTool(t).judge(`{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"x_y.a","mode":"managed","type":"x_y","name":"a",
		"change":{"actions":["delete","create"],"before":{"zones":["a"]},"after":{"zones":["b"]},"replace_paths":[["zones"]],
		"before_sensitive":{},"after_sensitive":{}}}]}`, with{}).isDenied()
	contains(t, s.unfolded(), "`zones[0]`: `\"a\"` → `\"b\"`")
}

func TestHeadingsAgreeWithTheirCounts(t *testing.T) {
	w := withOneTool(t)
	forget := w.judge(testkit.Read(t, testkit.Plan("forget.tofu")), with{}).isDenied()
	contains(t, forget.summary, "1 forget blocked", "**0** to destroy · **1** to forget")

	w.deploy(data("a", "a"), data("b", "b"))
	pr := w.open(w.main())
	everything := with{"allow-destroy": "terraform_data.a\nterraform_data.b"}
	pr.plan(everything).passes()
	teardown := w.apply(pr.merge(), everything).passes()
	contains(t, teardown.summary, "Destroyed 2 resources", "**0** changed · **2** destroyed")
}

func TestAChangedProviderVersionIsNamed(t *testing.T) {
	w := withOneTool(t)
	w.commit(w.main(localProvider, localFile("a", "a.txt", "a")))
	w.commit(files{".terraform.lock.hcl": `provider "example.com/hashicorp/local" { version = "0.1.0" }`})
	pr := w.open(files{".terraform.lock.hcl": "# init pins the version again\n"})
	pr.plan(nil).passes()
	contains(t, pr.comment().Body, "The provider `hashicorp/local` goes from `0.1.0` to `2.")
}
