package seeded

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/crypto/blowfish" //nolint:staticcheck // bcrypt is defined in terms of it.
)

// Bcrypt stands in for bcrypt. The hash is real.
func (c Call) Bcrypt(password string) string {
	const longestPassword = 72
	if len(password) > longestPassword {
		return "failed to encrypt string with bcrypt: " + bcrypt.ErrPasswordTooLong.Error()
	}
	return remembered(c, "bcrypt "+password, func() string { return hashWithSalt(password, c.stream("salt").bytes(16)) })
}

// hashWithSalt is bcrypt version 2a. The bcrypt package always draws the salt itself.
func hashWithSalt(password string, salt []byte) string {
	key := append([]byte(password), 0)
	state, _ := blowfish.NewSaltedCipher(key, salt) // Only an empty key fails.
	for range 1 << bcrypt.DefaultCost {
		blowfish.ExpandKey(key, state)
		blowfish.ExpandKey(salt, state)
	}
	sum := []byte("OrpheanBeholderScryDoubt")
	for at := 0; at < len(sum); at += blowfish.BlockSize {
		for range 64 {
			state.Encrypt(sum[at:], sum[at:])
		}
	}
	encoding := base64.NewEncoding("./" + letters[26:] + letters[:26] + digits).WithPadding(base64.NoPadding)
	return fmt.Sprintf("$2a$%02d$%s%s", bcrypt.DefaultCost, encoding.EncodeToString(salt), encoding.EncodeToString(sum[:23]))
}

// Htpasswd stands in for htpasswd.
func (c Call) Htpasswd(user, password string) string {
	if strings.Contains(user, ":") {
		return "invalid username: " + user
	}
	return user + ":" + c.Bcrypt(password)
}

// EncryptAES stands in for encryptAES. Helm's decryptAES reverses it.
func (c Call) EncryptAES(password, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	var key [32]byte
	copy(key[:], password)
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return "", err
	}
	missing := aes.BlockSize - len(text)%aes.BlockSize
	sealed := append([]byte(text), bytes.Repeat([]byte{byte(missing)}, missing)...)
	vector := c.stream("vector").bytes(aes.BlockSize)
	cipher.NewCBCEncrypter(block, vector).CryptBlocks(sealed, sealed)
	return base64.StdEncoding.EncodeToString(append(vector, sealed...)), nil
}
