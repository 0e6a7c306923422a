package dev.bobbin.client.model;

/**
 * What an edit of queues would do.
 *
 * @param basis stands for this edit of the queues, policies and settings as they were. The edit is made only with it
 */
public record QueueEditPreviewInfo(String basis, RefreshPreviewInfo effect) {}
