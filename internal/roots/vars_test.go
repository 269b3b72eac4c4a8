package roots

import (
	"slices"
	"testing"
)

func TestWhichPiecesOfALineAreAssignments(t *testing.T) {
	module := &Module{Variables: []Variable{{Name: "pw"}, {Name: "size"}}}
	vars := []Var{{Assignment: "pw=a"}, {Assignment: "b=c", Piece: ", b=c"}, {Assignment: "d=e", Piece: ",d=e"}, {Assignment: "size=1", Piece: ",size = 1"}, {Assignment: "other=2"}}
	if got := module.Assignments(vars); !slices.Equal(got, []string{"pw=a, b=c,d=e", "size=1", "other=2"}) {
		t.Errorf("got %q", got)
	}
}
