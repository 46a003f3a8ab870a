name: map
greeting: hello
