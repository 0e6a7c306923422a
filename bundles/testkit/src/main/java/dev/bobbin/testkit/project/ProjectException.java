package dev.bobbin.testkit.project;

/** A project cannot be written or built, and no edit of its sources would help. The message names the remedy. */
public final class ProjectException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ProjectException(String message) {
        super(message);
    }
}
