package report

import (
	"regexp"
	"strconv"
	"time"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Lifetime is a sentence on whose an environment is, and when it ends.
func Lifetime(e result.Environment) string {
	return environmentName(e) + " is a temporary environment of " + prose.Code(e.Owner) + ". It expires at " + formatTime(e.Expires) +
		", or when pull request " + strconv.Itoa(e.PullRequest) + " is closed."
}

// SharedWith is a sentence on an environment whose state another pull request needs.
func SharedWith(e result.Environment, user int) string {
	return environmentName(e) + " stays until pull request " + strconv.Itoa(user) + ", which has the same state, is done with it."
}

// EnvironmentComment is what people see of an environment's record.
func EnvironmentComment(e result.Environment) string {
	return "⏳ " + markdown(Lifetime(e)+" Each apply extends the time.") + "\n\n" +
		"<sub>This comment is how the teardown finds the environment. Do not edit or delete it.</sub>\n"
}

// TornDownComment takes its place after the teardown.
func TornDownComment(e result.Environment, at time.Time) string {
	return "🧹 " + markdown(environmentName(e)+", a temporary environment of "+prose.Code(e.Owner)+", was torn down at "+formatTime(at)+".") + "\n"
}

func environmentName(e result.Environment) string {
	if e.Label == "" {
		return prose.Code(e.Name)
	}
	return prose.Code(e.Name) + " (" + prose.Code(e.Label) + ")"
}

func inventoryHeading(run *result.Run) heading {
	h := heading{state: run.State(), icon: stateIcons[run.State()]}
	due := len(run.Inventory.Due())
	h.title = prose.Plural(due, "environment") + " to tear down"
	if alive := len(run.Inventory.Environments) - due; alive > 0 {
		h.title += ", " + prose.Number(alive) + " to keep"
	}
	switch {
	case run.Failure != nil:
		h.title += ", but there may be more"
	case due > 0:
		h.icon = "🧹"
	}
	return h
}

var commentURL = regexp.MustCompile(`^https?://[\w./:%-]{1,400}#issuecomment-\d+$`)

// inventorySections are the answer of command: expired.
func inventorySections(inventory *result.Inventory) []section {
	if inventory == nil {
		return nil
	}
	due := environmentTable("To tear down:", "Why")
	alive := environmentTable("To keep:", "Until")
	for _, e := range inventory.Environments {
		pull := "#" + strconv.Itoa(e.PullRequest)
		row := entry{
			cells: []string{environmentName(e), prose.Code(pull), prose.Code(e.Owner), fate(e, inventory.Time)},
			rank:  rankOthers,
		}
		if commentURL.MatchString(e.URL) {
			row.link = link{pull, e.URL}
		}
		if e.Due == "" {
			alive.entries = append(alive.entries, row)
			continue
		}
		row.rank = rankDestroys
		due.entries = append(due.entries, row)
	}
	var notes []string
	if inventory.NotChosen > 0 {
		notes = append(notes, "`working-directory`, `roots` or `name` leaves out "+prose.Plural(inventory.NotChosen, "other environment")+".")
	}
	return withFewLinks([]section{due, alive, textSection("ℹ️", rankWarnings, "note", notes)})
}

func environmentTable(title, lastColumn string) section {
	return section{style: table, isGrid: true, title: title, columns: []string{"Environment", "Pull request", "Owner", lastColumn}, noun: "environment"}
}

// fate says why an environment is due, or how long it lives on.
func fate(e result.Environment, now time.Time) string {
	switch {
	case e.Due == result.DueClosed:
		return "its pull request is closed"
	case e.Due == result.DueExpired:
		return "expired " + formatAge(now.Sub(e.Expires)) + " ago, at " + formatTime(e.Expires)
	case e.KeptFor != 0:
		return "pull request " + strconv.Itoa(e.KeptFor) + ", which has the same state, is done with it"
	}
	return formatTime(e.Expires) + ", in " + formatAge(e.Expires.Sub(now))
}
