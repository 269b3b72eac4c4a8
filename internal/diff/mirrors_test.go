package diff

import "testing"

func TestTagsAreSaidOnce(t *testing.T) {
	checkPrinted(t, map[string]printCase{
		"the same difference": {`{"tags":null,"tags_all":{"d":"1"}}`, `{"tags":{"a":"1"},"tags_all":{"a":"1","d":"1"}}`, `
+ tags = {
+   a = "1"
+ }`},
		"a default changes too": {`{"tags":{"a":"1"},"tags_all":{"a":"1","d":"1"}}`, `{"tags":{"a":"2"},"tags_all":{"a":"2","d":"2"}}`, `
  tags = {
!   a = "1" → "2"
  }
  tags_all = {
!   d = "1" → "2"
  }`},
		"unknown because tags change": {`{"tags":{"a":"1"},"tags_all":{"a":"1"}}`, `{"tags":{"a":"2"},"tags_all":"?"}`, `
  tags = {
!   a = "1" → "2"
  }`},
		"unknown by itself": {`{"tags":{"a":"1"},"tags_all":{"a":"1"}}`, `{"tags":{"a":"1"},"tags_all":"?"}`, `
! tags_all = {a = "1"} → (known after apply)`},
		"a create": {`null`, `{"labels":{"a":"1"},"effective_labels":{"a":"1","d":"1"},"terraform_labels":{"a":"1"}}`, `
+ effective_labels = {  # besides those in labels
+   d = "1"
+ }
+ labels = {
+   a = "1"
+ }`},
	})
}
