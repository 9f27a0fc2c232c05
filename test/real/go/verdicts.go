// Reads questions as JSON from standard input, and answers each with what Go's own libraries say.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"log"
	"os"
	"time"
)

type question struct {
	Chain, Key, Bundle []byte
	Host               string
	Now                int64
}

type block struct {
	Label string `json:"label"`
	Bytes []byte `json:"bytes"`
}

type answer struct {
	Blocks []block `json:"blocks"`
	Pair   string  `json:"pair"`
	Verify string  `json:"verify"`
}

func main() {
	var questions []question
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		log.Fatal(err)
	}
	answers := make([]answer, len(questions))
	for i, q := range questions {
		_, pairError := tls.X509KeyPair(q.Chain, q.Key)
		answers[i] = answer{blocksOf(q.Chain), messageOf(pairError), messageOf(verify(q))}
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}

func blocksOf(text []byte) []block {
	blocks := []block{}
	for found, rest := pem.Decode(text); found != nil; found, rest = pem.Decode(rest) {
		blocks = append(blocks, block{found.Type, found.Bytes})
	}
	return blocks
}

// As a TLS client does: the first certificate is the server's, and the others are intermediates.
func verify(q question) error {
	options := x509.VerifyOptions{DNSName: q.Host, CurrentTime: time.UnixMilli(q.Now), Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	options.Roots.AppendCertsFromPEM(q.Bundle)
	first, rest := pem.Decode(q.Chain)
	options.Intermediates.AppendCertsFromPEM(rest)
	if first == nil {
		return os.ErrNotExist
	}
	leaf, err := x509.ParseCertificate(first.Bytes)
	if err == nil {
		_, err = leaf.Verify(options)
	}
	return err
}

func messageOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
