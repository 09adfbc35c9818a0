package config

import (
	"cmp"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/theme"
)

const defaultTheme = "default"

func (c *Compiled) judgePanels() {
	for _, declared := range c.Spec.Themes {
		verdict := c.judge(v1.KindTheme, &declared, "Legible")
		if fault := theme.Illegible(theme.Tokens(declared.Spec)); fault != "" {
			Fail(verdict, "HardToRead", "%s", fault)
		}
	}
	for _, panel := range c.Spec.Panels {
		verdict := c.judge(v1.KindPanel, &panel, "Accepted")
		c.requireZone(verdict, "spec.zone", panel.Spec.Zone)
		c.requireTheme(verdict, "spec.theme", panel.Spec.Theme)
	}
}

func (c *Compiled) requireTheme(verdict *resourcesv1.Verdict, field, name string) {
	if name != "" && !slices.ContainsFunc(c.Spec.Themes, func(declared v1.Theme) bool { return declared.Name == name }) {
		Fail(verdict, "ThemeMissing", "%s is %q, and there is no such Theme; declare it, or remove the field", field, name)
	}
}

// Panel returns a panel's spec and its theme's. Each is the zero value when it is not declared.
func (s *Spec) Panel(name string) (panel v1.PanelSpec, worn v1.ThemeSpec) {
	for _, declared := range s.Panels {
		if declared.Name == name {
			panel = declared.Spec
		}
	}
	for _, declared := range s.Themes {
		if declared.Name == cmp.Or(panel.Theme, s.Household.Spec.Panels.Theme, defaultTheme) {
			worn = declared.Spec
		}
	}
	return panel, worn
}
