package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	pairingv1 "nova.home.arpa/nova/api/proto/nova/pairing/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/paircode"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/home/config"
)

type pairingOffer struct {
	Satellite string    `json:"satellite"`
	Zone      string    `json:"zone"`
	Address   string    `json:"address"`
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func newPairCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "pair NAME [--zone ZONE]",
		Short: "Print the command that joins a satellite to this Nova",
		Long: `Print the command that joins a satellite to this Nova, with a code that works once.

A new NAME is declared as a Satellite. Pairing a name again shuts out the satellite that had it.`,
		Example: "  nova pair kitchen --zone kitchen",
		Args:    cobra.ExactArgs(1),
	}
	zone := command.Flags().String("zone", "", "the room that a new satellite is in")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		offer, err := offerPairing(command.Context(), g, args[0], *zone)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), offer)
		}
		return offer.print(command.OutOrStdout(), command.ErrOrStderr())
	}
	return command
}

func (o pairingOffer) print(out, aside io.Writer) error {
	fmt.Fprintf(aside, "Satellite %s is in %s. Run this on it before %s; it works once:\n", o.Satellite, o.Zone, o.ExpiresAt.Local().Format("15:04 MST"))
	address := o.Address
	if strings.HasPrefix(address, "[") {
		// A shell would take the brackets for a pattern.
		address = strconv.Quote(address)
	}
	_, err := fmt.Fprintln(out, "nova-satellite pair", address, o.Code)
	if netip.MustParseAddrPort(o.Address).Addr().IsLoopback() {
		fmt.Fprintln(aside, "Only this host can reach that address. For another, start nova up with --satellite-listen :7443.")
	}
	return err
}

func offerPairing(ctx context.Context, g *globals, name, zone string) (offer pairingOffer, err error) {
	nova, err := g.connect(ctx)
	if err != nil {
		return offer, err
	}
	addresses, err := host.Find(g.dataDir())
	if err != nil {
		return offer, err
	}
	listening, err := netip.ParseAddrPort(addresses.Satellites)
	if err != nil {
		return offer, errors.New("this Nova has no fixed port for satellites; start nova up with --satellite-listen :7443")
	}
	if zone, err = declareSatellite(ctx, nova, name, zone); err != nil {
		return offer, err
	}
	credentials, err := pki.Open(host.TLSDir(g.dataDir(), pki.CLI))
	if err != nil {
		return offer, err
	}
	conn, err := paircode.Dial(addresses.Turn, credentials)
	if err != nil {
		return offer, err
	}
	defer conn.Close()
	created, err := pairingv1.NewPairingServiceClient(conn).CreateCode(ctx, &pairingv1.CreateCodeRequest{Satellite: name})
	if err != nil {
		return offer, err
	}
	own, err := net.InterfaceAddrs()
	return pairingOffer{name, zone, reachableAt(listening, own).String(), created.GetCode(), created.GetExpiresAt().AsTime()}, err
}

// declareSatellite declares the Satellite if there is none, and returns its zone.
func declareSatellite(ctx context.Context, nova *connection, name, zoneName string) (string, error) {
	zone, err := findZone(ctx, nova, zoneName)
	if err != nil {
		return "", err
	}
	served, err := currentResources(ctx, nova.resources)
	if err != nil {
		return "", err
	}
	declared := config.Read(served).Satellites
	if i := slices.IndexFunc(declared, func(s v1.Satellite) bool { return s.Name == name }); i >= 0 {
		switch spec := declared[i].Spec; {
		case spec.Paired == nil:
			return "", fmt.Errorf("the Satellite %q is not declared with 'paired: {}'; change its manifest, or choose another name", name)
		case zone != "" && zone != spec.Zone:
			return "", fmt.Errorf("the Satellite %q is in %s already; to move it, change its manifest", name, spec.Zone)
		default:
			return spec.Zone, nil
		}
	}
	if zone == "" {
		return "", usageError("%q is a new satellite; say which room it is in with --zone", name)
	}
	satellite := &v1.Satellite{Spec: v1.SatelliteSpec{Zone: zone, Paired: &v1.PairedSatellite{}}}
	satellite.SetName(name)
	object, err := manifest.Object(satellite)
	if err != nil {
		return "", err
	}
	applied, err := resourcesv1.NewResourcesServiceClient(nova.resources).Apply(ctx, &resourcesv1.ApplyRequest{Objects: []*resourcesv1.Object{object}})
	if problems := applied.GetProblems(); len(problems) > 0 {
		return "", errors.New(manifest.Describe(problems[0]))
	}
	return zone, err
}

func findZone(ctx context.Context, nova *connection, idOrName string) (string, error) {
	if idOrName == "" {
		return "", nil
	}
	current, err := housev1.NewHouseServiceClient(nova.home).GetHouse(ctx, &housev1.GetHouseRequest{})
	if err != nil {
		return "", err
	}
	zone := house.New(current.GetZones(), nil, current.GetLink()).FindZone(idOrName)
	switch {
	case zone != nil:
		return zone.GetId(), nil
	case current.GetLink().GetUp():
		return "", usageError("there is no zone %q; nova discover lists them", idOrName)
	default:
		return "", fmt.Errorf("the zone %q is not known, and Home Assistant is not connected; see nova status", idOrName)
	}
}

// reachableAt gives a listener on every interface the host's likeliest address. The system lists real
// interfaces before the bridges and tunnels that are made later.
func reachableAt(listening netip.AddrPort, own []net.Addr) netip.AddrPort {
	if !listening.Addr().IsUnspecified() {
		return listening
	}
	chosen := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	for _, address := range slices.Backward(own) {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
			chosen = prefix.Addr()
		}
	}
	return netip.AddrPortFrom(chosen, listening.Port())
}
