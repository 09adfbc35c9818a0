package eval

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/simhouse"
)

// loadHomes reads the homes that the cases name, and reports each case that does not fit its home.
// Where the folder holds one home, a case need not name it.
func loadHomes(dir string, cases []*Case) (map[string]simhouse.Home, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; give --homes the folder that holds HOME.json", err)
	}
	var names []string
	for _, entry := range entries {
		if name, isHome := strings.CutSuffix(entry.Name(), ".json"); isHome && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}

	homes := map[string]simhouse.Home{}
	var problems []error
	for _, c := range cases {
		if c.Home == "" && len(names) == 1 {
			c.Home = names[0]
		}
		if !slices.Contains(names, c.Home) {
			problems = append(problems, c.errorf(`there is no home %q; set "home" to the name of a .json file in %s`, c.Home, dir))
			continue
		}
		home, loaded := homes[c.Home]
		if !loaded {
			if home, err = simhouse.Load(filepath.Join(dir, c.Home+".json")); err != nil {
				return nil, err
			}
			homes[c.Home] = home
		}
		problems = append(problems, c.misfits(home)...)
		if c.Audio != "" {
			if _, err := os.Stat(audioPath(dir, c)); err != nil {
				problems = append(problems, c.errorf("%w; audio is found from the parent of the homes folder", err))
			}
		}
	}
	return homes, errors.Join(problems...)
}

func audioPath(homesDir string, c *Case) string {
	if filepath.IsAbs(c.Audio) {
		return c.Audio
	}
	return filepath.Join(homesDir, "..", c.Audio)
}

func (c *Case) misfits(home simhouse.Home) []error {
	var problems []error
	named := slices.AppendSeq(slices.Collect(maps.Keys(c.Ignore)), maps.Keys(c.Given.Items))
	for _, states := range append([]map[string]State{c.Setup, c.Expect}, c.AlsoOK...) {
		named = slices.AppendSeq(named, maps.Keys(states))
	}
	slices.Sort(named)
	for _, id := range slices.Compact(named) {
		if !slices.ContainsFunc(home.Entities, func(e simhouse.Entity) bool { return e.EntityID == id }) {
			problems = append(problems, c.errorf("the home %s has no entity %q; check its entity_id", c.Home, id))
		}
	}

	areas := []string{c.Area}
	for _, timer := range c.Given.Timers {
		areas = append(areas, timer.Area)
		if timer.Seconds < 1 || timer.Remaining < 0 {
			problems = append(problems, c.errorf(`a given timer needs "seconds" of 1 or more, and no negative "remaining"`))
		}
	}
	for _, id := range areas {
		if id != "" && !slices.ContainsFunc(home.Areas, func(area simhouse.Area) bool { return area.ID == id }) {
			problems = append(problems, c.errorf("the home %s has no area %q; give an area's id", c.Home, id))
		}
	}
	return problems
}

// setUp is the home as a case begins.
func setUp(home simhouse.Home, c *Case) simhouse.Home {
	home = home.With(c.Setup)
	for i := range home.Entities {
		if items, given := c.Given.Items[home.Entities[i].EntityID]; given {
			home.Entities[i].Items = []simhouse.Item{}
			for _, summary := range items {
				home.Entities[i].Items = append(home.Entities[i].Items, simhouse.Item{Summary: summary})
			}
		}
	}
	return home
}
