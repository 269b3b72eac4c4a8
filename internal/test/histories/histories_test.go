package histories

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	historyCount = flag.Int("histories", 200, "how many histories to play")
	firstSeed    = flag.Int("seed", 1, "the seed of the first history; each next one has the next seed")
	storyCount   = flag.Int("stories", 1, "how many histories to cut down and print for each broken promise")
)

const appliesTally = "runs that change a state"

func TestHistories(t *testing.T) {
	// Little stays alive, so by default the collector would run many times in each history.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	count := *historyCount
	found := findings{tally: map[string]int{}, applies: map[int]int{}, seeds: map[string][]int{}}
	t.Run("shard", func(t *testing.T) {
		shards := runtime.GOMAXPROCS(0)
		for shard := range shards {
			t.Run(strconv.Itoa(shard), func(t *testing.T) {
				t.Parallel()
				play := inMemory(t)
				for seed := *firstSeed + shard; seed < *firstSeed+count; seed += shards {
					found.add(seed, play(scripts.Example(seed)))
				}
			})
		}
	})
	t.Log(found.distribution())
	for _, promise := range slices.Sorted(maps.Keys(found.seeds)) {
		seeds := found.seeds[promise]
		slices.Sort(seeds)
		t.Errorf("%d of %d histories break the promise that %s.\n\n%s", len(seeds), count, promise, stories(t, promise, seeds))
	}
	several := count - found.applies[0] - found.applies[1]
	if count >= 100 && several < count/2 && !t.Failed() {
		t.Errorf("only %d of %d histories apply twice or more, so they prove little. Look at what refuses them", several, count)
	}
}

// foundFaults are seeds whose histories once broke a promise, too rarely for the first 1,500 to have them all.
// A change to the moves draws other histories from them.
var foundFaults = []int{
	573, 2210, 2538, 3031, 3580, 4244, 4893, 4904, 5068, 7279, 7925, 8011, 8081, 10022, 10269, 10740, 10864, 11182, 14930, 15210, 18324, 18619,
	19600, 20241, 20500, 24114, 24822, 25531, 26947, 30254, 31051, 31066, 33320, 38504, 38789, 45138, 45881,
}

func TestSeedsThatFoundFaults(t *testing.T) {
	play := inMemory(t)
	for _, seed := range foundFaults {
		for _, s := range []script{plainScripts.Example(seed), teamScripts.Example(seed), scripts.Example(seed)} {
			if w := play(s); w.broken != nil {
				t.Errorf("Seed %d breaks the promise that %s. %s", seed, w.broken.promise, w)
			}
		}
	}
}

// inMemory returns a function that plays scripts with the stand-ins, one at a time.
func inMemory(t *testing.T) func(script) *world {
	checkout := &workspace{t: t, dir: fastTempDir(t)}
	temp := fastTempDir(t)
	return func(s script) *world { return play(t, s, newMemoryMachine(checkout, s.setting), temp) }
}

// stories cuts down the first histories that break a promise, and tells them, the shortest first.
func stories(t *testing.T, promise string, seeds []int) string {
	play := inMemory(t)
	breaksIt := func(s script) bool {
		broken := play(s).broken
		return broken != nil && broken.promise == promise
	}
	var told []string
	for _, seed := range seeds[:min(len(seeds), *storyCount)] {
		told = append(told, fmt.Sprintf("Seed %d, cut down. %s\n", seed, play(shrink(scripts.Example(seed), breaksIt))))
	}
	slices.SortStableFunc(told, func(a, b string) int { return len(a) - len(b) })
	return strings.Join(told, "\n")
}

// findings is what the shards have seen.
type findings struct {
	mu      sync.Mutex
	tally   map[string]int
	applies map[int]int      // histories, by how many of their runs changed a state
	seeds   map[string][]int // by the promise that they break
}

func (f *findings) add(seed int, w *world) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for event, n := range w.tally {
		f.tally[event] += n
	}
	f.applies[w.tally[appliesTally]]++
	if w.broken != nil {
		f.seeds[w.broken.promise] = append(f.seeds[w.broken.promise], seed)
	}
}

func (f *findings) distribution() string {
	lines := []string{"What the histories reached:"}
	for _, event := range slices.Sorted(maps.Keys(f.tally)) {
		lines = append(lines, fmt.Sprintf("%8d  %s", f.tally[event], event))
	}
	for _, n := range slices.Sorted(maps.Keys(f.applies)) {
		lines = append(lines, fmt.Sprintf("%8d  histories with %d applies", f.applies[n], n))
	}
	return strings.Join(lines, "\n")
}
