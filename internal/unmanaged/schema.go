package unmanaged

import (
	"errors"
	"io"
	"maps"

	"github.com/go-json-experiment/json"
)

// Schema has the types that a root's providers can list.
type Schema map[string]listSchema

type listSchema struct {
	Block struct {
		Attributes map[string]struct {
			Required bool `json:"required"`
		} `json:"attributes"`
		Blocks map[string]struct{} `json:"block_types"`
	} `json:"block"`
}

// ReadSchema reads what `providers schema -json` prints.
func ReadSchema(input io.Reader) (Schema, error) {
	var all struct {
		Providers map[string]struct {
			Lists Schema `json:"list_resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.UnmarshalRead(input, &all); err != nil {
		return nil, errors.New("`providers schema` did not print the JSON of a schema")
	}
	schema := Schema{}
	for _, provider := range all.Providers {
		maps.Copy(schema, provider.Lists)
	}
	return schema, nil
}

// canListAll is false for a type whose list needs an argument, such as a parent.
func (s Schema) canListAll(resourceType string) bool {
	list, found := s[resourceType]
	for _, attribute := range list.Block.Attributes {
		if attribute.Required {
			return false
		}
	}
	return found
}

func (s Schema) isRegional(resourceType string) bool {
	_, found := s[resourceType].Block.Attributes[regionAttribute]
	return found
}

func (s Schema) canFilter(resourceType string) bool {
	_, found := s[resourceType].Block.Blocks["filter"]
	return found && s.canListAll(resourceType)
}
