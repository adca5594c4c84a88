// Package skipped is no API version.
//
// +groupName=markers.example.com
// +kubebuilder:skip
package skipped

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A widget.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// +required
	Spec WidgetSpec `json:"spec"`
}

// A widget.
type WidgetSpec struct {
	Name string `json:"name"`
}
