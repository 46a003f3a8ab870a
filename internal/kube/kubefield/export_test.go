package kubefield

var Table = table
