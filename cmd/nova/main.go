// Command nova runs a household on one host, runs each workload in a cluster, and operates either.
package main

import (
	"os"
	_ "time/tzdata" // Images and small boards have no time zone database.

	"nova.home.arpa/nova/internal/program"
)

func main() { os.Exit(program.Run(newRootCommand())) }
