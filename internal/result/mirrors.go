package result

// Mirrors maps each attribute in which a provider repeats another, merged with its defaults, to that other.
var Mirrors = map[string]string{
	"tags_all":              "tags",
	"effective_labels":      "labels",
	"terraform_labels":      "labels",
	"effective_annotations": "annotations",
}
