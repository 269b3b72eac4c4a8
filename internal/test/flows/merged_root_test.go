package flows

import "testing"

// These stories are about a job with working-directory, whose root gets the code of one that is deleted.

func TestARootWhoseCodeMovesIntoAnotherLeavesItsStateBehind(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("db", data("db", "rows"))
	w.deployIn("app", data("app", "a"))
	inputs := with{"working-directory": "app"}
	pr := w.open(files{"db/backend.tf": "", "db/main.tf": "", "app/db.tf": data("db", "rows")})
	denial := pr.plan(inputs).isDenied().says("db: deleting the root is blocked")

	pr.push(files{configFile: snippet(t, denial.summary, "yaml")})
	pr.plan(inputs).passes("to-add=1")
	w.apply(pr.merge(), inputs).passes("to-add=1")
}

func TestAJobLeavesAnUnrelatedDeletionToTheOthers(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"lib/main.tf": data("cache", "a"), "db/main.tf": w.root("db", data("db", "rows"), data("app", "a"))})
	w.deployIn("app", data("app", "a"))
	pr := w.open(files{"db/main.tf": "", "lib/main.tf": "", "app/cache.tf": data("cache", "a")})
	pr.plan(with{"working-directory": "app"}).passes("to-add=1")
}
