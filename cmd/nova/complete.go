package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// lister asks a running Nova for the values of a flag or an argument.
type lister func(context.Context, *connection) []cobra.Completion

// addCompletions goes by flags' names, which mean the same in every command.
func (g *globals) addCompletions(command *cobra.Command) {
	people := g.live(objectsOf(v1.KindPerson, rpc.Owner))
	byFlag := map[string]cobra.CompletionFunc{
		"zone": g.live(listZones), "device": g.live(listDevices), "person": people, "panel": g.live(objectsOf(v1.KindPanel)), "rights": completeRights,
	}
	byCommand := map[string]cobra.CompletionFunc{
		"nova purge": people, "nova pair": g.live(objectsOf(v1.KindSatellite)), "nova token revoke": g.live(listTokens),
		"nova say": cobra.NoFileCompletions, "nova token create": cobra.NoFileCompletions,
	}
	var add func(*cobra.Command)
	add = func(command *cobra.Command) {
		for name, complete := range byFlag {
			if command.Flags().Lookup(name) != nil {
				_ = command.RegisterFlagCompletionFunc(name, complete) // The flag exists, and has no other.
			}
		}
		if complete := byCommand[command.CommandPath()]; complete != nil {
			command.ValidArgsFunction = complete
		}
		for _, child := range command.Commands() {
			add(child)
		}
	}
	add(command)
}

// live offers nothing when Nova does not answer soon, since a shell is waiting.
func (g *globals) live(list lister) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), lookupTime)
		defer cancel()
		nova, err := g.connect(ctx)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		defer nova.close()
		return list(ctx, nova), cobra.ShellCompDirectiveNoFileComp
	}
}

func named[T interface {
	GetId() string
	GetName() string
}](all []T) (completions []cobra.Completion) {
	for _, one := range all {
		completions = append(completions, cobra.CompletionWithDesc(one.GetId(), oneLine(one.GetName())))
	}
	return completions
}

func listZones(ctx context.Context, nova *connection) []cobra.Completion {
	house, _ := housev1.NewHouseServiceClient(nova.home).GetHouse(ctx, &housev1.GetHouseRequest{})
	return named(house.GetZones())
}

func listDevices(ctx context.Context, nova *connection) []cobra.Completion {
	house, _ := housev1.NewHouseServiceClient(nova.home).GetHouse(ctx, &housev1.GetHouseRequest{})
	return named(house.GetDevices())
}

func objectsOf(kind string, builtIn ...string) lister {
	return func(ctx context.Context, nova *connection) []cobra.Completion {
		names := append([]cobra.Completion{}, builtIn...)
		served, _ := currentResources(ctx, nova.resources)
		for _, object := range served.GetObjects() {
			if object.GetKind() == kind {
				names = append(names, object.GetName())
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
}

func listTokens(ctx context.Context, nova *connection) (completions []cobra.Completion) {
	listed, _ := identityv1.NewAccountServiceClient(nova.home).ListAccounts(ctx, &identityv1.ListAccountsRequest{})
	for _, account := range listed.GetAccounts() {
		for _, signIn := range account.GetSignIns() {
			if signIn.GetWay() == identityv1.Way_WAY_TOKEN {
				completions = append(completions, cobra.CompletionWithDesc(signIn.GetId(), oneLine(signIn.GetLabel())))
			}
		}
	}
	return completions
}

// completeRights completes the last of a list.
func completeRights(_ *cobra.Command, _ []string, typed string) (completions []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, right := range accessv1.Role_ROLE_OWNER.Rights() {
		completions = append(completions, typed[:strings.LastIndex(typed, ",")+1]+right.Word())
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
