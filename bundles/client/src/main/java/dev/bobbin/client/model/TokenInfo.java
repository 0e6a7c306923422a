package dev.bobbin.client.model;

/** A token that proves a user's name over HTTP. */
public record TokenInfo(String user, long expiresAt, String token) {}
