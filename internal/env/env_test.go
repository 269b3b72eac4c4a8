package env

import (
	"slices"
	"testing"
)

func TestTheLastValueCounts(t *testing.T) {
	environ := []string{"A=first", "AB=other", "A=x=y"}
	if got := Get(environ, "A"); got != "x=y" {
		t.Errorf("A is %q", got)
	}
	if got := Getter(environ)("B"); got != "" {
		t.Errorf("B is %q", got)
	}
}

func TestWithReplacesInACopy(t *testing.T) {
	environ := []string{"A=1", "AB=2", "A=3"}
	got := With(environ, "A=4", "C=")
	if !slices.Equal(got, []string{"AB=2", "A=4", "C="}) {
		t.Errorf("got %q", got)
	}
	if environ[0] != "A=1" {
		t.Errorf("the original became %q", environ)
	}
}
