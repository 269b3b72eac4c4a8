package drift

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// gain is an element that a resource's list has read back, beside another managed resource.
type gain struct {
	address, members, list, element string
	other, otherValues              string
}

func (g gain) planJSON() string {
	stored := `{` + g.members + `,"` + g.list + `":[]}`
	read := `{` + g.members + `,"` + g.list + `":[` + g.element + `]}`
	return testkit.PlanOf([]testkit.Change{still(g.address, read), still(g.other, g.otherValues)}, update(g.address, stored, read))
}

const (
	adminPolicy = `"arn:aws:iam::aws:policy/AdministratorAccess"`
	sshPort     = `"from_port":22,"to_port":22,"protocol":"tcp"`
	openSSH     = sshPort + `,"cidr_blocks":["0.0.0.0/0"]`
	azureSSH    = `"name":"ssh","access":"Allow","direction":"Inbound","protocol":"Tcp","source_address_prefix":"*","destination_port_range":"22"`
)

func roleGain(other, otherValues string) gain {
	return gain{"aws_iam_role.a", `"id":"deploy","name":"deploy"`, "managed_policy_arns", adminPolicy, other, otherValues}
}

func groupGain(list, element, rule string) gain {
	return gain{"aws_security_group.a", `"id":"sg-1","name":"db"`, list, `{` + element + `}`, "aws_security_group_rule.a", `{"type":"` + list + `",` + rule + `}`}
}

func azureGain(resourceGroup string) gain {
	return gain{
		"azurerm_network_security_group.a", `"id":"/prod/nsg","name":"nsg","resource_group_name":"prod"`, "security_rule", `{` + azureSSH + `}`,
		"azurerm_network_security_rule.a", `{"network_security_group_name":"nsg","resource_group_name":"` + resourceGroup + `",` + azureSSH + `}`,
	}
}

func TestWhatAResourceAttachedToAnotherIsNoDrift(t *testing.T) {
	for name, g := range map[string]gain{
		"by a role's name":      roleGain("aws_iam_role_policy_attachment.a", `{"role":"deploy","policy_arn":`+adminPolicy+`}`),
		"in a list of roles":    roleGain("aws_iam_policy_attachment.a", `{"roles":["deploy"],"policy_arn":`+adminPolicy+`}`),
		"in one resource group": azureGain("prod"),
		"from the group itself": groupGain("ingress", sshPort+`,"self":true`, sshPort+`,"security_group_id":"sg-1","source_security_group_id":"sg-1"`),
		"every protocol, with ports": groupGain("egress", `"from_port":0,"to_port":0,"protocol":"-1","cidr_blocks":["0.0.0.0/0"]`,
			`"security_group_id":"sg-1","from_port":0,"to_port":65535,"protocol":"-1","cidr_blocks":["0.0.0.0/0"]`),
		"by an object's id": {
			"azuread_group.a", `"id":"/groups/g-1","object_id":"g-1"`, "members", `"u-1"`,
			"azuread_group_member.a", `{"group_object_id":"g-1","member_object_id":"u-1"}`,
		},
		"to an instance's interface": {
			"aws_instance.a", `"id":"i-1","primary_network_interface_id":"eni-1"`, "vpc_security_group_ids", `"sg-2"`,
			"aws_network_interface_sg_attachment.a", `{"network_interface_id":"eni-1","security_group_id":"sg-2"}`,
		},
		"in a dataset's older words": {
			"google_bigquery_dataset.a", `"id":"p/ds","dataset_id":"ds"`, "access", `{"role":"READER","user_by_email":"a@example.com"}`,
			"google_bigquery_dataset_iam_member.a", `{"dataset_id":"ds","role":"roles/bigquery.dataViewer","member":"user:a@example.com"}`,
		},
	} {
		inBothModes(t, name, g.planJSON(), "", "")
	}
}

func TestANamesakeExcusesNothing(t *testing.T) {
	for name, g := range map[string]gain{
		"a group with the role's name": roleGain("aws_iam_group_policy_attachment.a", `{"group":"deploy","policy_arn":`+adminPolicy+`}`),
		"in another resource group":    azureGain("dev"),
		"named in a description":       groupGain("ingress", openSSH, openSSH+`,"security_group_id":"sg-2","description":"db"`),
		"a source in a description":    groupGain("ingress", openSSH, sshPort+`,"security_group_id":"sg-1","description":"0.0.0.0/0"`),
		"the only policy of some other": {
			"azurerm_key_vault.a", `"id":"/kv"`, "access_policy", `{"object_id":"stranger"}`,
			"azurerm_key_vault_access_policy.a", `{"key_vault_id":"/kv","object_id":"app"}`,
		},
	} {
		inBothModes(t, name, g.planJSON(), "high undeclared-access", "high changed")
	}
}
