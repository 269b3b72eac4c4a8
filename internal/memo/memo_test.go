package memo

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachKeyIsFetchedOnceEvenIfItFails(t *testing.T) {
	var (
		answers Map[int, int]
		fetches atomic.Int32
		group   sync.WaitGroup
	)
	failed := errors.New("failed")
	for i := range 20 {
		group.Go(func() {
			got, err := answers.Get(i%2, func() (int, error) {
				fetches.Add(1)
				return i % 2, failed
			})
			if got != i%2 || !errors.Is(err, failed) {
				t.Errorf("key %d: got %d, %v", i%2, got, err)
			}
		})
	}
	group.Wait()
	if fetches.Load() != 2 {
		t.Errorf("%d fetches", fetches.Load())
	}
}

// A zero value in its place would be rules that protect nothing.
func TestAPanicReachesEveryCaller(t *testing.T) {
	var answer Value[string]
	panics := func() (did bool) {
		defer func() { did = recover() != nil }()
		_, _ = answer.Get(func() (string, error) { panic("fault") })
		return false
	}
	for i := range 2 {
		if !panics() {
			t.Errorf("caller %d got an answer", i)
		}
	}
}

func TestAFuncComputesEachAnswerOnce(t *testing.T) {
	calls := 0
	length := Func(func(text string) int {
		calls++
		return len(text)
	})
	for _, text := range []string{"", "ab", "", "ab"} {
		if got := length(text); got != len(text) {
			t.Errorf("%q: got %d", text, got)
		}
	}
	if calls != 2 {
		t.Errorf("%d calls", calls)
	}
}
