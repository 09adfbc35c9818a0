package host_test

var speakerRoutes = map[string]string{
	"GET speakers":          adults,
	"POST speakers/approve": ownAdults,
	"POST speakers/rename":  ownAdults,
	"POST speakers/merge":   ownAdults,
	"POST speakers/delete":  ownAdults,
	"POST speakers/record":  ownAdults,
	"POST purge":            owners,
}
