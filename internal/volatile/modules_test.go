package volatile

import (
	"strings"
	"testing"
)

func TestOnlyTheLambdaModulesTimestampHasASettingOfItsOwn(t *testing.T) {
	if got := BetterThanARule("module.api.null_resource.archive", "triggers.timestamp"); !strings.Contains(got, "trigger_on_package_timestamp") {
		t.Errorf("the module's timestamp: got %q", got)
	}
	for block, attribute := range map[string]string{"null_resource.archive": "triggers.timestamp", "module.api.null_resource.archive": "triggers.path"} {
		if got := BetterThanARule(block, attribute); got != "" {
			t.Errorf("%s of %s: got %q", attribute, block, got)
		}
	}
}
