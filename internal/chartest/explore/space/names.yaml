# Plausible content for a key or a field of Kubernetes, by the words that its name ends in. The first row that fits
# counts. This is the only table of names: it fills in a value once a mutation has been chosen, and never chooses one.
#
# text, number and block are for values of those shapes, and key is for the key of an entry. A block that is a string
# names a type of samples.yaml, and "[]" before it makes a list. $name, $NAME and $port are as in that file.

# Numbers.
- {words: nodeport nodeports, number: $nodePort}
- {words: port ports portnumber, number: $port}
- {words: percent percentage utilization weight, number: 70}
- {words: uid gid, number: 2000}
- {words: user group, number: 2000, text: $name}
- {words: seconds, number: 30}
- {words: threshold unavailable available surge skew, number: 1}
- {words: replicas count limit, number: 2}
- {words: mode, number: 288, text: $name}

# Text.
- {words: host hosts hostname hostnames domain domains fqdn dnsnames externalname, text: $name.example.com, block: [$name.example.com]}
- {words: url urls uri endpoint, text: "https://$name.example.com"}
- {words: address addr server, text: "$name.example.com:8080"}
- {words: subpath filename file, text: $name.conf}
- {words: path paths dir directory, text: /$name}
- {words: interval timeout duration period ttl retention renewbefore, text: 30s, number: 30}
- {words: cidr cidrs ranges, text: 10.0.0.0/16}
- {words: ip ips nameservers, text: 10.0.0.10}
- {words: schedule cron, text: "0 3 * * *"}
- {words: timezone, text: Etc/UTC}
- {words: registry, text: registry.example.com}
- {words: repository, text: example/$name}
- {words: image, text: "registry.example.com/$name:1.2.3"}
- {words: kubeversion kubernetesversion kubeversionoverride targetversionoverride, text: 1.34.0}
- {words: tag version, text: 1.2.3}
- {words: digest, text: "sha256:$digest"}
- {words: sha, text: $digest}
- {words: cpu, text: 500m}
- {words: memory size storage sizelimit, text: 1Gi}
- {words: scheme, text: https}
- {words: portname, text: web}
- {words: topologykey, text: topology.kubernetes.io/zone}
- {words: trafficdistribution, text: PreferClose}
- {words: args flags, text: --$name=1, block: [--$name=1]}
- {words: verbs, text: get}

# Blocks.
- {words: tolerations, block: "[]Toleration"}
- {words: topologyspreadconstraints, block: "[]TopologySpreadConstraint"}
- {words: nodeaffinity, block: NodeAffinity}
- {words: podaffinity podantiaffinity, block: PodAffinity}
- {words: affinity, block: Affinity}
- {words: hostaliases, block: "[]HostAlias"}
- {words: emptydir, block: EmptyDirVolumeSource}
- {words: dnsconfig, block: PodDNSConfig}
- {words: securitycontext, block: SecurityContext}
- {words: pullsecrets, block: "[]LocalObjectReference"}
- {words: containers sidecars, block: "[]Container"}
- {words: envfrom, block: "[]EnvFromSource"}
- {words: env envs envvars, block: "[]EnvVar", key: $NAME}
- {words: resources, block: ResourceRequirements}
- {words: probe, block: Probe}
- {words: lifecycle, block: Lifecycle}
- {words: volumemounts, block: "[]VolumeMount"}
- {words: volumes, block: "[]Volume"}
- {words: labels nodeselector, block: {example.com/$name: text}, key: example.com/$name}
- {words: annotations, block: {example.com/$name: any text}, key: example.com/$name}
- {words: selector, key: example.com/$name}
- {words: tls, block: "[]IngressTLS"}
- {words: relabeling relabelings relabellings relabels relabelconfigs, block: [{action: labeldrop, regex: $name}]}
- {words: parentrefs, block: [{name: $name}]}
- {words: namespaces, block: [$name]}
- {words: manifests objects deploy, block: [{apiVersion: v1, kind: ConfigMap, metadata: {name: $name}}]}
