package plan

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Inventory is the objects that a state file manages: for each one's identity, its resource's address.
type Inventory map[string]string

type stateFile struct {
	Resources []struct {
		Module    string `json:"module"`
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Instances []struct {
			Key        jsontext.Value `json:"index_key"`
			Attributes struct {
				ID  jsontext.Value `json:"id"`
				ARN jsontext.Value `json:"arn"`
			} `json:"attributes"`
		} `json:"instances"`
	} `json:"resources"`
}

// ReadInventory reads a state file, as `state pull` prints it. No file is an empty state.
func ReadInventory(data []byte) (Inventory, error) {
	inventory := Inventory{}
	if len(bytes.TrimSpace(data)) == 0 {
		return inventory, nil
	}
	var state stateFile
	if err := json.Unmarshal(data, &state, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, errors.New("it is not a state file") // the cause could quote a secret
	}
	for _, resource := range state.Resources {
		if !isManaged(resource.Mode) {
			continue
		}
		address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
		for _, instance := range resource.Instances {
			// An id is often just a name, which another account has too. The ARN has the account in it.
			identity := resource.Type + string(instance.Attributes.ID) + string(instance.Attributes.ARN)
			if isNull(instance.Attributes.ID) {
				identity = address + string(instance.Key)
			}
			inventory[identity] = address
		}
	}
	return inventory, nil
}

// Lacking returns the addresses of the old state's resources that have an object which this one lacks, sorted.
func (i Inventory) Lacking(old Inventory) []string {
	var addresses []string
	for identity, address := range old {
		if i[identity] == "" {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
