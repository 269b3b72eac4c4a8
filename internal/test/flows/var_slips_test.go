package flows

import "testing"

func TestAVariableThatASlipHasSwallowedIsWarnedOf(t *testing.T) {
	w := withOneTool(t)
	pr := w.open(w.main(`variable "pw" { sensitive = true }`, `variable "size" { default = "small" }`,
		`resource "terraform_data" "a" { input = var.size }`))

	for _, line := range []string{"pw=madeUp9x,siez=large", `pw=madeUp9x",size=large`, "pw=madeUp9x==,size=large", "pw={madeUp9x\nsize=large"} {
		w.hides(pr.plan(with{"var": line}).passes().says("var does not set size"), "madeUp9x", "siez", "large")
	}
	lacks(t, pr.plan(with{"var": "pw=madeUp9x,tail=large"}).passes().summary, "does not set")
}
