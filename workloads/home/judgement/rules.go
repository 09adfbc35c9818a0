package judgement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	permissionReview, permissionGrace = 90 * day, 14 * day
	restrictionReview                 = 180 * day
	// ruleNotice is the watch of the notices that a rule is due for review or has lapsed.
	ruleNotice v1.WatchName = "ruleReview"

	permission  = judgementv1.RuleKind_RULE_KIND_PERMISSION
	restriction = judgementv1.RuleKind_RULE_KIND_RESTRICTION
)

// standing is when a rule was made or last renewed, and why if someone said then.
type standing struct {
	Since   time.Time `json:"since"`
	Purpose string    `json:"purpose,omitempty"`
}

func permissionID(setting watch.Setting) string {
	return fmt.Sprintf("permission/%s/%s", setting.Name, setting.Declared.Routine)
}

func (s *Service) mayAct(setting watch.Setting, at moment) bool {
	since := s.standings.get(permissionID(setting))
	return setting.Declared.Routine != "" && since != nil && at.now.Sub(since.Since) < permissionReview+permissionGrace &&
		s.adjustments.get(adjustmentID(withdraw, watch.Key(setting.Name, ""))) == nil
}

// declaredRules reads the rules out of the Household. A rule's id holds its terms, so a changed rule is a new one.
func declaredRules(at moment) (rules []*judgementv1.Rule) {
	for _, kind := range watch.Kinds {
		setting := at.setting(kind.Name)
		declared, name := setting.Declared, string(kind.Name)
		add := func(ruleKind judgementv1.RuleKind, id, inferred, format string, args ...any) {
			rules = append(rules, &judgementv1.Rule{
				Id: id, Kind: ruleKind, Text: fmt.Sprintf(format, args...), Purpose: cmp.Or(declared.Purpose, inferred), Stated: declared.Purpose != "",
			})
		}
		if !setting.Enabled() {
			if !kind.OptIn {
				add(restriction, "off/"+name, "It was probably more nuisance than help.", "Do not watch for %s.", kind.For)
			}
			continue
		}
		add(judgementv1.RuleKind_RULE_KIND_WATCH, "watch/"+name, kind.Purpose, "Watch for %s.", kind.For)
		if declared.Routine != "" && setting.Ceiling == budget.Act {
			add(permission, permissionID(setting), kind.Purpose, "Run the routine %s unasked, for %s.", declared.Routine, kind.For)
		}
		if setting.Ceiling < kind.Ceiling {
			add(restriction, "ceiling/"+name+"/"+string(declared.Ceiling), "It probably spoke up too much.", "Go no further than %s, for %s.", declared.Ceiling, kind.For)
		}
		if setting.After > kind.After {
			add(restriction, fmt.Sprintf("after/%s/%d", name, declared.AfterMinutes), "It probably spoke up too soon.", "Wait %d minutes, for %s.", declared.AfterMinutes, kind.For)
		}
		for _, id := range declared.Ignore {
			add(restriction, "ignore/"+name+"/"+id, "It probably gave false alarms.", "Leave %s out of the watch for %s.", at.nameOf(id), kind.For)
		}
	}
	if from, until := at.quietHours(); from != until && (at.QuietFrom != "" || at.QuietUntil != "") {
		clock := func(d time.Duration) string { return time.Time{}.Add(d).Format("15:04") }
		rules = append(rules, &judgementv1.Rule{
			Id: "quiet/" + clock(from) + "-" + clock(until), Kind: restriction, Text: fmt.Sprintf("Keep quiet from %s until %s.", clock(from), clock(until)), Purpose: "To let people sleep.",
		})
	}
	return rules
}

// rules gives every rule its dates, and starts the clock of any that is new.
func (s *Service) rules(at moment) []*judgementv1.Rule {
	rules := declaredRules(at)
	for _, a := range s.adjustments.all() {
		rules = append(rules, &judgementv1.Rule{Id: a.id(), Kind: restriction, Text: a.Text, Purpose: a.Why, Removable: true})
	}
	for _, rule := range rules {
		if rule.GetKind() == judgementv1.RuleKind_RULE_KIND_WATCH {
			continue
		}
		if s.standings.get(rule.GetId()) == nil {
			s.standings.put(rule.GetId(), &standing{Since: at.now})
		}
		stands := s.standings.get(rule.GetId())
		if stands.Purpose != "" {
			rule.Purpose, rule.Stated = stands.Purpose, true
		}
		review := stands.Since.Add(restrictionReview)
		if rule.GetKind() == permission {
			review = stands.Since.Add(permissionReview)
			rule.LapsesAt, rule.Lapsed = timestamppb.New(review.Add(permissionGrace)), !at.now.Before(review.Add(permissionGrace))
		}
		rule.ReviewAt, rule.Due = timestamppb.New(review), !at.now.Before(review)
	}
	// A Household that is missing for a moment must not make its rules new again.
	if at.Spec.Household.Name != "" {
		s.standings.discard(func(id string, _ *standing) bool {
			return !slices.ContainsFunc(rules, func(rule *judgementv1.Rule) bool { return rule.GetId() == id })
		})
	}
	return rules
}

// notices tell the owner of rules that are due for review, and again of permissions that have lapsed.
func (s *Service) notices(at moment) (found []watch.Finding) {
	for _, rule := range s.rules(at) {
		f := watch.Finding{Watch: ruleNotice, Subject: rule.GetId(), Stakes: budget.Low, Direct: true, WouldChange: "The owner renews the rule, or removes it."}
		text := strings.TrimSuffix(rule.GetText(), ".")
		switch {
		case !rule.GetDue():
			continue
		case rule.GetLapsed():
			f.Subject += "/lapsed"
			f.Statement, f.Advice = fmt.Sprintf("A permission has lapsed: %s.", text), "Nova will now ask first. Renew it under Alerts if it is still wanted."
		case rule.GetKind() == permission:
			f.Statement = fmt.Sprintf("A permission lapses on %s: %s.", rule.GetLapsesAt().AsTime().In(at.Location).Format("2 January"), text)
			f.Advice = "Renew it under Alerts if it is still wanted."
		default:
			f.Stakes, f.Statement, f.Advice = budget.Slight, fmt.Sprintf("A rule is half a year old: %s.", text), "It stays until it is removed."
		}
		found = append(found, f)
	}
	return found
}
