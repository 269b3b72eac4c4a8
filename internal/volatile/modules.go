package volatile

import "strings"

// lambdaRemedy is needed because the module builds its zip anew on each fresh runner, after the plan has fixed the old one's hash.
const lambdaRemedy = "If that is `terraform-aws-modules/lambda`, set `trigger_on_package_timestamp = false` on the module instead. " +
	"With only the rule, a later change to the function's settings fails at apply."

// BetterThanARule returns how a well-known module can be kept from having the value at all, or "".
func BetterThanARule(block, attribute string) string {
	if strings.HasSuffix(block, ".null_resource.archive") && attribute == "triggers.timestamp" {
		return lambdaRemedy
	}
	return ""
}
